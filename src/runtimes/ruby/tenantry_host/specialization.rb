# frozen_string_literal: true

require 'json'
require_relative 'call'
require_relative 'load_failure'
require_relative 'loader'
require_relative 'messages'

module TenantryHost
  # Fission's specialize protocol. A host gets one attempt, since even a failed load may leave traces that the
  # next function must not meet.
  class Specialization
    V1_PATH = '/specialize'
    V2_PATH = '/v2/specialize'
    V1_CODE_PATH = '/userfunc/user'
    LOOPBACK = /\A(::1\z|(::ffff:)?127\.)/

    def initialize
      @lock = Mutex.new
      @attempted = false
      @failed = false
      @function = nil
    end

    def call(request)
      return specialize(request) if request.verb == 'POST' && [V1_PATH, V2_PATH].include?(request.path)
      return @function.call(request) if @function
      return Reply.text(500, 'The function failed to load.') if @failed

      request.path == '/healthz' ? Reply.text(200, 'ok') : Reply.text(500, 'This host has no function loaded yet.')
    end

    private

    def specialize(request) = load_function(*@lock.synchronize { claim(request) })

    def claim(request)
      raise BadRequest, 'This host has already been specialized.' if @attempted
      # On TCP, other pods can reach the host, and only the fetcher beside it may choose its code.
      if request.peer && !LOOPBACK.match?(request.peer)
        raise BadRequest.new('Only a loopback peer may specialize this host.', 403)
      end

      target = request.path == V1_PATH ? [V1_CODE_PATH, '', {}] : parse_target(request.body)
      @attempted = true
      target
    end

    def parse_target(body)
      { functionName: nil, variables: {}, **JSON.parse(body, symbolize_names: true) } =>
        { filepath: String => filepath, functionName: String | nil => entrypoint, variables: Hash => variables }
      # Ruby reports the files that it requires by their real paths.
      [File.exist?(filepath) ? File.realpath(filepath) : filepath, entrypoint.to_s, variables]
    rescue JSON::ParserError, TypeError, ArgumentError, NoMatchingPatternError
      raise BadRequest, 'Expected JSON with a filepath and, optionally, a functionName.'
    end

    def load_function(code_path, entrypoint, variables)
      ENV.update(variables.transform_keys(&:to_s))
      @function = Call.new(Loader.new(code_path).handler(entrypoint))
      [202, {}, []]
    rescue Exception => e # rubocop:disable Lint/RescueException -- A SyntaxError is no StandardError.
      @failed = true
      Log.error('The function failed to load', e)
      Reply.text(500, LoadFailure.describe(e, code_path))
    end
  end
end
