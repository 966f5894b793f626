# frozen_string_literal: true

require_relative 'messages'

module TenantryHost
  # Ruby keeps one handler for a signal. So the host holds that place for SIGTERM, and calls the function's itself.
  class Termination
    NUMBER = Signal.list.fetch('TERM')
    NAMES = ['TERM', 'SIGTERM', NUMBER.to_s].freeze
    TRAP_OWNERS = { Kernel => :private, Kernel.singleton_class => :public, Signal.singleton_class => :public }.freeze

    def initialize
      @pid = Process.pid
      @own_handler = 'DEFAULT'
      @signals = Queue.new
      Signal.trap(NUMBER) { @signals << true }
      intercept_traps
    end

    # Returns once the signal has come, and the function's handler has finished with any thread that it started.
    def await
      @signals.pop
      return unless @own_handler.respond_to?(:call)

      # A new thread is in the group of the one that starts it.
      started = ThreadGroup.new.add(Thread.current)
      finishing { @own_handler.call(NUMBER) }
      (started.list - [Thread.current]).each { |thread| finishing { thread.join } }
    end

    # A forked process has no host in it, so its traps are its own.
    def holds?(signal) = NAMES.include?(signal.to_s) && Process.pid == @pid

    # Returns the former handler, as `trap` does.
    def replace_own_handler(handler) = @own_handler.tap { @own_handler = handler }

    private

    def intercept_traps
      termination = self
      TRAP_OWNERS.each do |owner, access|
        owner.prepend(Module.new do
          define_method(:trap) do |signal, *command, &block|
            next super(signal, *command, &block) unless termination.holds?(signal)

            termination.replace_own_handler(command.fetch(0, block))
          end
          send(access, :trap)
        end)
      end
    end

    def finishing
      yield
    rescue SystemExit
      # The usual last step of a handler. Calls in flight still get to finish.
    rescue Exception => e # rubocop:disable Lint/RescueException -- Nothing may cut those calls off.
      Log.error('The SIGTERM handler failed', e)
    end
  end
end
