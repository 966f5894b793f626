# frozen_string_literal: true

require_relative 'messages'

module TenantryHost
  # Writes one Rack triple. Nothing leaves before the body's first piece, so that an early failure can be a 500.
  class ResponseWriter
    TOKEN = /\A[\w!$#%&'*+.^`|~-]+\z/
    CONTROL_CHARACTER = /[\x00-\x08\x0a-\x1f\x7f]/
    FRAMING_HEADERS = %w[connection content-length transfer-encoding].freeze
    BODILESS_STATUSES = [204, 304].freeze

    def initialize(socket)
      @socket = socket
      @started = false
      @head_only = false
    end

    def started? = @started

    def write((status, headers, body), verb:, keep_alive:)
      @head_only = verb == 'HEAD'
      code = final_status(status)
      head = "HTTP/1.1 #{code} \r\n#{format_headers(headers)}#{"connection: close\r\n" unless keep_alive}"
      return emit(head, "\r\n") if BODILESS_STATUSES.include?(code)

      body.is_a?(Array) || body.is_a?(String) ? write_whole(head, Array(body)) : write_chunked(head, body)
    ensure
      body.close if body.respond_to?(:close)
    end

    private

    def emit(*parts)
      @started = true
      @socket.write(parts.map(&:b).join)
    end

    def write_whole(head, pieces)
      raise InvalidResponse, 'Each piece of the body must be a String.' unless pieces.all?(String)

      emit(head, "content-length: #{pieces.sum(&:bytesize)}\r\n\r\n", @head_only ? '' : pieces.map(&:b).join)
    end

    def write_chunked(head, body)
      raise InvalidResponse, "The body must respond to each, unlike #{body.class}." unless body.respond_to?(:each)

      head += "transfer-encoding: chunked\r\n\r\n"
      return emit(head) if @head_only

      body.each { |piece| emit_chunk(head, piece) unless piece.empty? }
      emit_chunk(head, '')
    end

    def emit_chunk(head, piece) = emit(started? ? '' : head, "#{piece.bytesize.to_s(16)}\r\n", piece, "\r\n")

    # A 1xx status would leave the caller waiting for the real one.
    def final_status(status)
      code = Integer(status, exception: false)
      return code if code&.between?(200, 999)

      raise InvalidResponse, "The status must be a whole number from 200 to 999, not #{status.inspect}."
    end

    # Several values are an Array in Rack 3, and lines of one String in Rack 2.
    def format_headers(headers)
      raise InvalidResponse, "The headers must be a Hash, not #{headers.class}." unless headers.respond_to?(:each_pair)

      headers.flat_map do |name, values|
        next [] if FRAMING_HEADERS.include?(name.to_s.downcase)

        Array(values).flat_map { |value| value.to_s.b.split("\n") }.map { |value| format_header(name, value) }
      end.join
    end

    def format_header(name, value)
      return "#{name}: #{value}\r\n" if TOKEN.match?(name.to_s) && !CONTROL_CHARACTER.match?(value)

      raise InvalidResponse, "The header #{name.inspect} has an invalid character."
    end
  end
end
