# frozen_string_literal: true

require_relative 'line_tagger'

module TenantryHost
  # Tags what is written to stdout or stderr with the id of the call that wrote it. The id belongs to the call's
  # thread, so that the fibers of its enumerators have it too.
  class TaggedOutput
    REQUEST_ID = /\A[\w.:=-]{1,128}\z/
    THREAD_VARIABLE = :tenantry_request_id

    # Ruby writes warnings past `$stderr.write`, unless the stream has been replaced.
    module Warnings
      def warn(message, category: nil)
        $stderr.write(message) if category.nil? || Warning[category]
        nil
      end
    end

    def self.install
      @outputs = [new($stdout), new($stderr)]
      Warning.extend(Warnings)
    end

    def self.begin_call(request_id)
      Thread.current.thread_variable_set(THREAD_VARIABLE, request_id) if REQUEST_ID.match?(request_id)
    end

    def self.end_call
      return unless (request_id = Thread.current.thread_variable_get(THREAD_VARIABLE))

      Thread.current.thread_variable_set(THREAD_VARIABLE, nil)
      @outputs.each { |output| output.finish_line(request_id) }
    end

    # The stream stays the same IO, which `STDOUT` names too. Its `puts`, `print` and `<<` all call `write`.
    def initialize(stream)
      @write = stream.method(:write)
      @tagger = LineTagger.new
      @lock = Mutex.new
      @pid = Process.pid
      output = self
      stream.define_singleton_method(:write) { |*objects| output.write(objects.map(&:to_s)) }
    end

    def write(texts)
      # A forked process may go on to work for other calls.
      return @write.call(*texts) unless Process.pid == @pid

      request_id = Thread.current.thread_variable_get(THREAD_VARIABLE) || ''
      exclusively do
        @write.call(*texts.map { |text| @tagger.tag(request_id, text.b).force_encoding(text.encoding) })
      end
      texts.sum(&:bytesize)
    end

    def finish_line(request_id)
      exclusively { @write.call(@tagger.tag(request_id, "\n")) } if @tagger.unfinished_line?(request_id)
    rescue IOError, SystemCallError
      # The function has closed the stream.
    end

    private

    def exclusively(&)
      @lock.synchronize(&)
    rescue ThreadError
      # A signal handler may print, but may not take a lock.
      yield
    end
  end
end
