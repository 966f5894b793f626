# frozen_string_literal: true

require_relative 'messages'

module TenantryHost
  # Reads one HTTP/1.1 request.
  class RequestReader
    MAX_HEAD_BYTES = 64 * 1024
    MAX_BODY_MEGABYTES = 32
    MAX_BODY_BYTES = MAX_BODY_MEGABYTES * 1024 * 1024
    READ_BYTES = 256 * 1024

    def initialize(socket, peer)
      @socket = socket
      @peer = peer
      @body = String.new
    end

    def read
      request_line, *lines = read_lines
      verb, path, query, minor = %r{\A(\S+) ([^\s?]+)\??(\S*) HTTP/1\.([01])\z}.match(request_line)&.captures
      malformed unless verb
      headers = parse_headers(lines)
      headers['connection'] = 'close' if minor == '0'
      @socket.write("HTTP/1.1 100 Continue\r\n\r\n") if headers['expect']&.casecmp?('100-continue')
      Request.new(verb, path, query, headers, read_body(headers), @peer)
    end

    private

    def malformed = raise(BadRequest, 'The request is not valid HTTP.')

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
      lines.each_with_object({}) do |line, headers|
        name, value = line.split(':', 2)
        malformed unless value
        name = name.downcase
        headers[name] = [*headers[name], value.strip].join(name == 'cookie' ? '; ' : ', ')
      end
    end

    def read_body(headers)
      headers.key?('transfer-encoding') ? read_chunks : read_bytes(parse_size(headers['content-length'] || '0', 10))
      return @body if @body.bytesize <= MAX_BODY_BYTES

      raise BadRequest.new("The request body is larger than #{MAX_BODY_MEGABYTES} MB.", 413)
    end

    def read_chunks
      until (size = parse_size(read_line[/\A[^;]*/], 16)).zero?
        read_bytes(size)
        read_line
      end
      read_lines
    end

    # What exceeds the limit is read too, or the caller would meet a broken connection and not the refusal.
    def read_bytes(size)
      piece = String.new
      while size.positive?
        @socket.read([size, READ_BYTES].min, piece) || malformed
        size -= piece.bytesize
        @body << piece if @body.bytesize <= MAX_BODY_BYTES
      end
    end

    def parse_size(text, base)
      size = Integer(text, base, exception: false)
      size && size >= 0 ? size : malformed
    end
  end
end
