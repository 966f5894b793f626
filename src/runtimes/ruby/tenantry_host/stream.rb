# frozen_string_literal: true

module TenantryHost
  # What Rack 3 gives a body that responds to `call`. The answer ends when it is closed, which any thread may do.
  class Stream
    # The block sends a piece, or only the head if the piece is empty.
    def initialize(input, &send)
      @input = input
      @send = send
      @closing = Queue.new
    end

    def serve(body)
      body.call(self)
      @closing.pop
      raise @failure if @failure
    end

    def write(*pieces)
      raise IOError, 'closed stream' if closed?

      pieces.join.tap(&@send).bytesize
    rescue SystemCallError, InvalidResponse => e
      @failure = e
      close
      raise
    end

    def read(...) = @input.read(...)
    def <<(piece) = tap { write(piece) }
    def flush = self << ''
    def closed? = @closing.closed?
    def close_read = nil
    def close = @closing.close && nil
    alias close_write close
  end
end
