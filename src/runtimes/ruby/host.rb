# frozen_string_literal: true

# The Ruby function host: starts empty, is specialized to one function, and then serves it.
require 'socket'
require_relative 'tenantry_host/server'
require_relative 'tenantry_host/sibling_calls'
require_relative 'tenantry_host/specialization'
require_relative 'tenantry_host/tagged_output'
require_relative 'tenantry_host/termination'

# A function's top-level methods and constants are global, so the host keeps all of its own in here.
module TenantryHost
  RUNTIME_PORT = 8888
  READINESS_DESCRIPTOR = 3

  def self.run(socket_path)
    listeners = socket_path ? [UNIXServer.new(socket_path)] : Socket.tcp_server_sockets(RUNTIME_PORT)
    server = Server.new(listeners, Specialization.new)
    termination = Termination.new
    server.start
    signal_readiness if socket_path
    termination.await
    server.drain
  end

  def self.signal_readiness
    IO.open(READINESS_DESCRIPTOR, 'w') { |pipe| pipe.write("\n") }
  rescue ArgumentError, SystemCallError
    # Started by hand, with nobody waiting for the signal.
  end
end

$stdout.sync = true
Encoding.default_external = Encoding::UTF_8
TenantryHost::TaggedOutput.install
TenantryHost::SiblingCalls.install
TenantryHost.run(ENV.delete('TENANTRY_HOST_SOCKET'))
