# frozen_string_literal: true

module TenantryHost
  # Tells the server which call has made a request of a sibling, so that it can cut off a loop. Such a request is
  # known by the function's token, and no other is touched.
  module SiblingCalls
    MARK_HEADER = 'x-fission-call'
    THREAD_VARIABLE = :tenantry_call_mark
    NAME_OF = Module.instance_method(:name)

    # Net::HTTP is changed as it is loaded, so that a function that does not use it does not wait for it.
    def self.install
      TracePoint.new(:end) do |trace|
        next unless NAME_OF.bind_call(trace.self) == 'Net::HTTPGenericRequest'
        next unless trace.self.method_defined?(:exec, false)

        wrap_exec(trace.self)
        trace.disable
      end.enable
    end

    def self.mark=(mark)
      Thread.current.thread_variable_set(THREAD_VARIABLE, mark)
    end

    # Not with a prepended module, which calls itself for ever once a gem wraps the same method under an alias.
    def self.wrap_exec(request_class)
      plain = request_class.instance_method(:exec)
      request_class.remove_method(:exec)
      request_class.define_method(:exec) { |*given| SiblingCalls.marking(self) { plain.bind_call(self, *given) } }
    end

    # The header is taken off again, since code may keep the request for a later call.
    def self.marking(request)
      token = ENV.fetch('TENANTRY_FUNCTIONS_TOKEN', nil)
      mark = Thread.current.thread_variable_get(THREAD_VARIABLE)
      is_marked = mark && token && !request.key?(MARK_HEADER) && request['authorization']&.include?(token)
      request[MARK_HEADER] = mark if is_marked
      yield
    ensure
      request.delete(MARK_HEADER) if is_marked
    end
  end
end
