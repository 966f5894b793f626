# frozen_string_literal: true

require_relative 'messages'
require_relative 'stream'

module TenantryHost
  # Writes one Rack triple. Nothing leaves before the body's first piece, so that an early failure can be a 500.
  class ResponseWriter
    TOKEN = /\A[\w!$#%&'*+.^`|~-]+\z/
    CONTROL_CHARACTER = /[\x00-\x08\x0a-\x1f\x7f]/
    NOT_COPIED = /\A(connection\z|content-length\z|transfer-encoding\z|rack\.)/i
    BODILESS_STATUSES = [204, 304].freeze

    # The block tells whether the connection may stay open.
    def initialize(socket, reader, &keep_alive)
      @socket = socket
      @reader = reader
      @keep_alive = keep_alive
      @started = false
    end

    def started? = @started

    # Returns whether the connection stays open.
    def write((status, headers, body))
      keep_alive = @keep_alive.call
      code = final_status(status)
      fields = fields_of(headers)
      @head = "HTTP/1.1 #{code} \r\n#{format_fields(fields)}#{"connection: close\r\n" unless keep_alive}"
      BODILESS_STATUSES.include?(code) ? emit : write_body(body, fields.to_h.transform_keys(&:downcase))
      keep_alive
    ensure
      body.close if body.respond_to?(:close)
    end

    private

    def write_body(body, given)
      body = [body] if body.is_a?(String)
      frame(body, given)
      return emit if @reader.verb == 'HEAD'
      return emit(*body) if body.is_a?(Array)

      stream(body)
      raise InvalidResponse, "The body is #{@left} bytes short of its Content-Length." if @left&.positive?

      emit(@chunked ? "0\r\n\r\n" : '')
    end

    # A body that says it is chunked, as Rack 2's middleware makes it, is sent as it is.
    def frame(body, given)
      is_encoded = given['transfer-encoding']&.casecmp?('chunked')
      @left = is_encoded ? nil : length_of(body, given['content-length']&.[](/\A\d+\z/)&.to_i)
      @chunked = !is_encoded && !@left
      @head += @left ? "content-length: #{@left}\r\n" : "transfer-encoding: chunked\r\n"
    end

    def length_of(body, stated)
      return stated unless body.is_a?(Array)

      size = body.sum { |piece| size_of(piece) }
      # Frameworks answer HEAD with no body, and the length of the one that GET has.
      (stated if size.zero? && @reader.verb == 'HEAD') || size
    end

    def size_of(piece)
      piece.is_a?(String) ? piece.bytesize : raise(InvalidResponse, 'Each piece of the body must be a String.')
    end

    def stream(body)
      return body.each { |piece| emit_piece(piece) if size_of(piece).positive? } if body.respond_to?(:each)
      raise InvalidResponse, "The body, a #{body.class}, has neither each nor call." unless body.respond_to?(:call)

      Stream.new(@reader.input) { |piece| piece.empty? ? emit : emit_piece(piece) }.serve(body)
    end

    def emit_piece(piece)
      @left &&= @left - piece.bytesize
      raise InvalidResponse, 'The body is longer than its Content-Length.' if @left&.negative?

      @chunked ? emit("#{piece.bytesize.to_s(16)}\r\n", piece, "\r\n") : emit(piece)
    end

    def emit(*parts)
      parts.unshift(@head, "\r\n") unless started?
      @started = true
      @socket.write(parts.map(&:b).join)
    end

    # A 1xx status would leave the caller waiting for the real one.
    def final_status(status)
      code = Integer(status, exception: false)
      return code if code&.between?(200, 999)

      raise InvalidResponse, "The status must be a whole number from 200 to 999, not #{status.inspect}."
    end

    # Several values are an Array in Rack 3, and lines of one String in Rack 2.
    def fields_of(headers)
      raise InvalidResponse, "The headers must be a Hash, not #{headers.class}." unless headers.respond_to?(:each)

      headers.enum_for(:each).flat_map do |name, values|
        lines = Array(values).flat_map { |value| value == '' ? value : value.to_s.b.split("\n") }
        lines.map { |line| [name.to_s, line] }
      end
    end

    def format_fields(fields)
      fields.filter_map do |name, value|
        next if NOT_COPIED.match?(name)
        next "#{name}: #{value}\r\n" if TOKEN.match?(name) && !CONTROL_CHARACTER.match?(value)

        raise InvalidResponse, "The header #{name.inspect} has an invalid character."
      end.join
    end
  end
end
