# frozen_string_literal: true

require_relative 'input'
require_relative 'messages'

module TenantryHost
  # Reads one HTTP/1.1 request: its head at once, as a Rack environment, and its body as that is asked for.
  class RequestReader
    MAX_HEAD_BYTES = 64 * 1024
    PIECE_BYTES = 64 * 1024
    CONSTANT_ENV = {
      'SCRIPT_NAME' => '', 'SERVER_NAME' => 'localhost', 'SERVER_PORT' => '80', 'rack.url_scheme' => 'http',
      'rack.version' => [1, 3], 'rack.multithread' => true, 'rack.multiprocess' => false, 'rack.run_once' => false
    }.freeze

    attr_reader :input, :verb

    def initialize(socket)
      @socket = socket
      @input = Input.new(self)
      @piece = String.new
      # Of the body, or of its current chunk.
      @unread = 0
      @chunked = @keep_alive = false
    end

    def keep_alive? = @keep_alive

    # `peer` is nil on a unix socket.
    def read_head(peer)
      request_line, *lines = read_lines
      @verb, path, query, protocol = %r{\A(\S+) ([^\s?]+)\??(\S*) (HTTP/1\.[01])\z}.match(request_line)&.captures
      malformed unless @verb
      headers = parse_headers(lines)
      begin_body(headers, lines.any?(/\Atransfer-encoding:/i))
      @keep_alive = protocol == 'HTTP/1.1' && !headers['HTTP_CONNECTION']&.casecmp?('close')
      CONSTANT_ENV.merge(
        headers, 'REQUEST_METHOD' => @verb, 'PATH_INFO' => path, 'QUERY_STRING' => query, 'SERVER_PROTOCOL' => protocol,
                 'REMOTE_ADDR' => peer || '127.0.0.1', 'rack.input' => @input, 'rack.errors' => $stderr
      )
    end

    # What has arrived of the body, in a string that the next piece overwrites. Nil at the end.
    def read_piece
      begin_chunk if @chunked && @unread.zero?
      return if @unread.zero?

      @unread -= @socket.readpartial([@unread, PIECE_BYTES].min, @piece).bytesize
      read_line if @chunked && @unread.zero?
      @piece
    rescue EOFError
      malformed
    end

    # Closing on a caller that is still sending would lose it the answer.
    def skip_body = (nil while read_piece)

    private

    def malformed
      @keep_alive = false
      raise BadRequest, 'The request is not valid HTTP.'
    end

    def read_line(limit = MAX_HEAD_BYTES)
      line = @socket.gets("\n", limit)
      line&.end_with?("\r\n") ? line.chomp : malformed
    end

    def read_lines
      lines = []
      room = MAX_HEAD_BYTES
      until (line = read_line(room)).empty?
        room -= line.bytesize + 2
        lines << line
      end
      lines
    end

    def parse_headers(lines)
      fields = lines.map { |line| parse_field(line) }
      # Names with underscores go first, so that none can pass for a header that the gateway set.
      by_name = fields.group_by { |name, _| name.upcase }.partition { |name, _| name.include?('_') }.flatten(1)
      by_name.to_h { |name, same| [key_of(name), same.map(&:last).join(name == 'COOKIE' ? '; ' : ', ')] }
    end

    def parse_field(line) = /\A([^:]+):[ \t]*(.*)\z/.match(line.rstrip)&.captures || malformed

    def key_of(name) = "#{'HTTP_' unless %w[CONTENT-TYPE CONTENT-LENGTH].include?(name)}#{name.tr('-', '_')}"

    def begin_body(headers, chunked)
      @socket.write("HTTP/1.1 100 Continue\r\n\r\n") if headers['HTTP_EXPECT']&.casecmp?('100-continue')
      @chunked = chunked
      @unread = parse_size(headers.fetch('CONTENT_LENGTH', '0'), 10) unless @chunked
    end

    def begin_chunk
      @unread = parse_size(read_line[/\A[^;]*/], 16)
      @chunked = @unread.positive?
      read_lines unless @chunked
    end

    def parse_size(text, base)
      size = Integer(text, base, exception: false)
      size && size >= 0 ? size : malformed
    end
  end
end
