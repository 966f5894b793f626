# frozen_string_literal: true

require 'stringio'

module TenantryHost
  # Rack's `rack.input`. It reads the body as the app does, and keeps it for `rewind`: a large one in a file.
  class Input
    MAX_MEMORY_BYTES = 1 << 20
    MAX_KEPT_BYTES = 32 << 20

    def initialize(reader)
      @reader = reader
      @kept = StringIO.new(String.new)
      # Reused, since strings that wait to be collected would add up to much of a large body.
      @piece = String.new
      @limit = MAX_KEPT_BYTES
      @forgot = false
    end

    def keep_all = @limit = Float::INFINITY

    def eof? = @kept.eof? && !keep(@reader.read_piece)

    def read(length = nil, buffer = nil)
      bytes = (buffer || String.new).clear.force_encoding(Encoding::BINARY)
      bytes << @kept.read(length ? length - bytes.size : MAX_MEMORY_BYTES, @piece) until bytes.size == length || eof?
      bytes unless bytes.empty? && length.to_i.positive?
    end

    # Keeps nothing, and stops once it has at least `length` bytes.
    def read_once(length)
      bytes = String.new
      while bytes.bytesize < length && (piece = @reader.read_piece)
        bytes << piece
      end
      bytes
    end

    def gets
      line = String.new
      line << @kept.gets until line.end_with?("\n") || eof?
      line unless line.empty?
    end

    def each
      while (line = gets)
        yield line
      end
    end

    def rewind
      raise IOError, "A body cannot be rewound once #{MAX_KEPT_BYTES >> 20} MB of it have been read." if @forgot

      @kept.rewind
    end

    # Not in Rack's specification, but apps use it, since their servers give them a StringIO or a file.
    def size
      position = @kept.pos
      rewind
      keep_all
      @kept.seek(0, IO::SEEK_END) until eof?
      @kept.pos.tap { @kept.pos = position }
    end

    # The app may call this, and the middleware around it still read.
    def close = nil

    def close! = @kept.close

    private

    def keep(piece)
      return false unless piece

      make_room
      @kept.seek(-@kept.write(piece), IO::SEEK_CUR)
      true
    end

    def make_room
      if @forgot ||= @kept.pos > @limit
        @kept.truncate(@kept.rewind)
      elsif @kept.is_a?(StringIO) && @kept.pos > MAX_MEMORY_BYTES
        require 'tempfile'
        @kept = Tempfile.create('body').binmode.tap { |file| File.unlink(file) && file.write(@kept.string) }
      end
    end
  end
end
