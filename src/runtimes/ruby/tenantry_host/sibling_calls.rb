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
      TracePoint.new(:class) do |trace|
        next unless NAME_OF.bind_call(trace.self) == 'Net::HTTPGenericRequest'

        trace.self.prepend(Marking)
        trace.disable
      end.enable
    end

    def self.mark=(mark)
      Thread.current.thread_variable_set(THREAD_VARIABLE, mark)
    end

    # The header is taken off again, since code may keep the request for a later call.
    module Marking
      def exec(...)
        token = ENV.fetch('TENANTRY_FUNCTIONS_TOKEN', nil)
        mark = Thread.current.thread_variable_get(THREAD_VARIABLE)
        is_marked = mark && token && !key?(MARK_HEADER) && self['authorization']&.include?(token)
        self[MARK_HEADER] = mark if is_marked
        super
      ensure
        delete(MARK_HEADER) if is_marked
      end
    end
  end
end
