# frozen_string_literal: true

require_relative 'load_failure'

module TenantryHost
  # The style `app`: the Rack application that a rackup file builds, told what the router knows of the caller.
  class RackApp
    DEFAULT_RACKUP = 'config.ru'
    AUTHORITY = /\A(\[.+\]|[^:]+)(?::(\d+))?\z/

    def initialize(code, entrypoint)
      name = code.inline? || entrypoint.empty? ? DEFAULT_RACKUP : entrypoint
      check_rackup(code, name) unless code.inline?
      # In development, frameworks show callers their backtraces, and Sinatra refuses all hosts but local ones.
      ENV['RACK_ENV'] ||= ENV.fetch('APP_ENV', 'production')
      require_rack
      code.put_first_on_load_path
      @app = build(code, name)
      @is_rack2 = Rack.release.start_with?('2.')
    end

    def call(env)
      # Only Rack 2 promises that any body can be read twice.
      env['rack.input'].keep_all if @is_rack2
      env['SCRIPT_NAME'] = env.fetch('HTTP_X_FORWARDED_PREFIX', +'')
      env['REMOTE_ADDR'] = env.fetch('HTTP_X_REAL_IP', env['REMOTE_ADDR'])
      @app.call(env.update(origin_of(env)))
    end

    private

    def origin_of(env)
      scheme, usual_port = env['HTTP_X_FORWARDED_PROTO'] == 'https' ? %w[https 443] : %w[http 80]
      name, port = AUTHORITY.match(env['HTTP_HOST'])&.captures
      { 'rack.url_scheme' => scheme, 'SERVER_NAME' => name || 'localhost', 'SERVER_PORT' => port || usual_port }
    end

    def check_rackup(code, name)
      found = code.find('**/*.ru')
      return if found.include?(name.delete_prefix('./'))

      raise LoadFailure, %(The archive has no rackup file "#{name}". Rackup files found: #{LoadFailure.list(found)}. ) \
                         'For a handler method, use --style fission.'
    end

    def require_rack
      # Parts of Rack 2 count on the server to have loaded this.
      require 'uri'
      require 'rack'
    rescue LoadError
      raise LoadFailure, "An app needs the rack gem. Add `gem 'rack'` to the Gemfile."
    end

    def build(code, name)
      Rack::Builder.new_from_string(*code.source(name))
    rescue RuntimeError => e
      raise unless e.message == 'missing run or map statement'

      raise LoadFailure, "#{name} does not call `run` with an app. For a handler method, use --style fission."
    ensure
      # With this set, classic Sinatra starts a server of its own as the process exits.
      Sinatra::Application.disable(:run) if defined?(Sinatra::Application)
    end
  end
end
