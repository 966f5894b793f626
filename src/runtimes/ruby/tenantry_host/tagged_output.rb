# frozen_string_literal: true

require_relative 'line_tagger'
require_relative 'traces'

module TenantryHost
  # Tags what is written to stdout or stderr with the id of the call that wrote it. The id belongs to the call's
  # thread, so that the fibers of its enumerators have it too.
  class TaggedOutput
    REQUEST_ID = /\A[\w.:=-]{1,128}\z/
    THREAD_VARIABLE = :tenantry_request_id

    def self.install
      # Ruby writes warnings and a thread's last words past `$stderr.write`, unless the stream has been replaced.
      twin = IO.for_fd($stderr.fileno, 'w', autoclose: false).tap { |stream| stream.sync = true }
      @outputs = [new($stdout) { |text| text }, new($stderr, twin) { |text| Traces.readable(text) }]
      $stderr = twin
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
    def initialize(*streams, &edit)
      @write = streams.first.method(:write)
      @edit = edit
      @tagger = LineTagger.new
      @lock = Mutex.new
      @pid = Process.pid
      output = self
      streams.each { |each| each.define_singleton_method(:write) { |*objects| output.write(objects.map(&:to_s)) } }
    end

    def write(texts)
      # A forked process may go on to work for other calls.
      return @write.call(*texts) unless Process.pid == @pid

      request_id = Thread.current.thread_variable_get(THREAD_VARIABLE) || ''
      bytes = texts.map(&:b).join.b
      exclusively { @write.call(@tagger.tag(request_id, @edit.call(bytes)).dup.force_encoding(Encoding::UTF_8)) }
      bytes.bytesize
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
