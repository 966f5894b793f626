# frozen_string_literal: true

require 'json'
require 'logger'
require 'stringio'
require_relative 'load_failure'

module TenantryHost
  Context = Struct.new(:env, :request, :logger)

  # What a handler's request has beyond Rack's.
  module RequestAdditions
    PATH_PARAMETER_PREFIX = 'HTTP_X_FISSION_PARAMS_'

    def headers
      env.filter_map do |key, value|
        next unless key.start_with?('HTTP_', 'CONTENT_')

        [key.delete_prefix('HTTP_').split('_').map(&:capitalize).join('-'), value]
      end.to_h
    end

    def path_parameters
      env.select { |key, _| key.start_with?(PATH_PARAMETER_PREFIX) }
         .transform_keys { |key| key.delete_prefix(PATH_PARAMETER_PREFIX).downcase }
    end

    def params = super.merge(path_parameters)
  end

  # Calls a handler with a context if it takes one, and makes a Rack triple of what it returns.
  class Call
    CONSTANT_ENV = {
      'SCRIPT_NAME' => '', 'SERVER_NAME' => 'localhost', 'SERVER_PORT' => '80', 'SERVER_PROTOCOL' => 'HTTP/1.1',
      'rack.url_scheme' => 'http', 'rack.errors' => $stderr
    }.freeze

    def initialize(handler)
      needed = handler.parameters.count { |kind, _| kind == :req }
      raise LoadFailure, %("#{handler.name}" needs #{needed} arguments. A handler takes none, or one.) if needed > 1

      @handler = handler
      @takes_context = handler.parameters.any? { |kind, _| %i[req opt rest].include?(kind) }
      @request_class = Class.new(Rack::Request) { include RequestAdditions }
      @logger = Logger.new($stderr)
    end

    def call(request)
      case result = @takes_context ? @handler.call(context(request)) : @handler.call
      when Array then result
      when Rack::Response then result.finish
      when Hash then [200, { 'content-type' => 'application/json' }, [JSON.generate(result)]]
      else [200, { 'content-type' => 'text/plain; charset=utf-8' }, result.respond_to?(:each) ? result : [result.to_s]]
      end
    end

    private

    def context(request)
      env = CONSTANT_ENV.merge(
        header_env(request.headers),
        'REQUEST_METHOD' => text(request.verb), 'PATH_INFO' => text(request.path),
        'QUERY_STRING' => text(request.query), 'CONTENT_LENGTH' => request.body.bytesize.to_s,
        'REMOTE_ADDR' => request.peer || '127.0.0.1', 'rack.input' => StringIO.new(request.body),
        'rack.logger' => @logger
      )
      Context.new(env, @request_class.new(env), @logger)
    end

    # Names with underscores go first, so that none can pass for a header that the gateway set.
    def header_env(headers)
      given = headers.except('content-length', 'transfer-encoding')
      given.partition { |name, _| name.include?('_') }.flatten(1).to_h do |name, value|
        [name == 'content-type' ? 'CONTENT_TYPE' : "HTTP_#{text(name).upcase.tr('-', '_')}", text(value)]
      end
    end

    def text(bytes) = bytes.dup.force_encoding(Encoding::UTF_8).scrub
  end
end
