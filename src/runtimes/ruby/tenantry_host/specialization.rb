# frozen_string_literal: true

require 'json'
require_relative 'code'
require_relative 'handler'
require_relative 'load_failure'
require_relative 'messages'
require_relative 'rack_app'

module TenantryHost
  # Fission's specialize protocol. A host gets one attempt, since even a failed load may leave traces that the
  # next function must not meet.
  class Specialization
    V1_PATH = '/specialize'
    V2_PATH = '/v2/specialize'
    V1_CODE_PATH = '/userfunc/user'
    LOOPBACK = /\A(::1\z|(::ffff:)?127\.)/
    STYLES = { nil => Handler, 'app' => RackApp }.freeze

    def initialize
      @lock = Mutex.new
      @attempted = false
      @failed = false
      @function = nil
    end

    def call(env)
      path = env['PATH_INFO']
      return specialize(env) if env['REQUEST_METHOD'] == 'POST' && [V1_PATH, V2_PATH].include?(path)
      return @function.call(env) if @function
      return Reply.text(500, 'The function failed to load.') if @failed

      path == '/healthz' ? Reply.text(200, 'ok') : Reply.text(500, 'This host has no function loaded yet.')
    end

    private

    def specialize(env) = load_function(*@lock.synchronize { claim(env) })

    def claim(env)
      raise BadRequest, 'This host has already been specialized.' if @attempted
      # On TCP, other pods can reach the host, and only the fetcher beside it may choose its code.
      raise BadRequest.new('Only a loopback peer may specialize this host.', 403) if env['REMOTE_ADDR'] !~ LOOPBACK

      target = env['PATH_INFO'] == V1_PATH ? [V1_CODE_PATH, '', nil, {}] : parse_target(env['rack.input'].read)
      @attempted = true
      target
    end

    def parse_target(body)
      { functionName: nil, style: nil, variables: {}, **JSON.parse(body, symbolize_names: true) } =>
        { filepath: String => filepath, functionName: String | nil => entrypoint, style:, variables: Hash => variables }
      [filepath, entrypoint.to_s.strip, style, variables]
    rescue JSON::ParserError, TypeError, ArgumentError, NoMatchingPatternError
      raise BadRequest, 'Expected JSON with a filepath and, optionally, a functionName.'
    end

    def load_function(path, entrypoint, style, variables)
      ENV.update(variables.transform_keys(&:to_s))
      kind = STYLES.fetch(style) { raise LoadFailure, %(Ruby has no style "#{style}". Use --style fission or app.) }
      @function = kind.new(Code.new(path), entrypoint)
      [202, {}, []]
    rescue Exception => e # rubocop:disable Lint/RescueException -- A SyntaxError is no StandardError.
      @failed = true
      Log.error('The function failed to load', e)
      Reply.text(500, LoadFailure.describe(e))
    end
  end
end
