# frozen_string_literal: true

require 'socket'
require_relative 'request_reader'
require_relative 'response_writer'
require_relative 'sibling_calls'
require_relative 'tagged_output'

module TenantryHost
  # A thread for each connection. The gateway owns every deadline, and closes what it no longer wants.
  class Server
    ACCEPT_RETRY_SECONDS = 0.1

    # `app.call` takes a Rack environment and returns a Rack triple.
    def initialize(listeners, app)
      @listeners = listeners
      @app = app
      @calls_in_flight = 0
      @lock = Mutex.new
      @call_ended = ConditionVariable.new
      @draining = false
    end

    def start
      @listeners.each { |listener| Thread.new { accept(listener) until @draining } }
    end

    # Stops accepting connections, and returns once no call is in flight.
    def drain
      @draining = true
      @listeners.each(&:close)
      @lock.synchronize { @call_ended.wait(@lock) until @calls_in_flight.zero? }
    end

    private

    def accept(listener)
      socket, address = listener.accept
      Thread.new { serve(socket, address&.ip_address) }
    rescue IOError, SystemCallError, ThreadError => e
      return if @draining

      # Out of descriptors or threads, perhaps only for now.
      Log.error('A connection could not be accepted', e)
      sleep ACCEPT_RETRY_SECONDS
    end

    def serve(socket, peer)
      socket.setsockopt(:TCP, :NODELAY, true) if peer
      until socket.eof?
        reader = RequestReader.new(socket)
        break unless in_flight { exchange(reader, socket, peer) }

        reader.skip_body
      end
    rescue IOError, SystemCallError, BadRequest
      # The caller has left.
    ensure
      socket.close
    end

    def call_app(env)
      TaggedOutput.begin_call(env['HTTP_X_REQUEST_ID'])
      SiblingCalls.mark = env['HTTP_X_FISSION_CALL']
      @app.call(env)
    end

    # Returns whether the connection can take another request.
    def exchange(reader, socket, peer)
      writer = ResponseWriter.new(socket, reader) { !@draining && reader.keep_alive? }
      writer.write(call_app(reader.read_head(peer)))
    rescue Exception => e # rubocop:disable Lint/RescueException -- Even `exit` ends only its own call.
      return writer.write(Reply.failure(e)) unless writer.started?

      # Too late for a status. A broken connection at least keeps half a body from passing as whole.
      Log.error('The function failed', e) unless e.is_a?(Errno::EPIPE) || e.is_a?(Errno::ECONNRESET)
      false
    ensure
      reader.input.close!
    end

    def in_flight
      @lock.synchronize { @calls_in_flight += 1 }
      yield
    ensure
      TaggedOutput.end_call
      @lock.synchronize do
        @calls_in_flight -= 1
        @call_ended.signal
      end
    end
  end
end
