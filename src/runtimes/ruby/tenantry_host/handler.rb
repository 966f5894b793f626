# frozen_string_literal: true

require 'stringio'
require_relative 'load_failure'
require_relative 'messages'
require_relative 'request_additions'
require_relative 'results'

module TenantryHost
  Context = Struct.new(:env, :request, :logger)

  # Fission's style: a top-level method, which is called with a context if it takes one.
  class Handler
    DEFAULT_ENTRYPOINT = 'handler'
    INLINE_NAME = 'handler.rb'
    UNLOADED_FOLDERS = %w[vendor/ test/ spec/].freeze
    MAX_BODY_BYTES = 32 << 20
    APP_ADVICE = ' For a Rack app, such as Sinatra, use --style app with a config.ru.'

    def initialize(code, entrypoint)
      @code = code
      require_libraries
      @logger = Logger.new($stderr)
      @request_class = Class.new(Rack::Request) { include RequestAdditions }
      code.put_first_on_load_path
      code.inline? ? RubyVM::InstructionSequence.compile(*code.source(INLINE_NAME)).eval : load_directory
      @method = find_method(entrypoint.empty? ? DEFAULT_ENTRYPOINT : entrypoint)
      @takes_context = takes_context?
    end

    def call(env)
      body = read_body(env)
      env.update('rack.input' => StringIO.new(body), 'CONTENT_LENGTH' => body.bytesize.to_s, 'rack.logger' => @logger)
      Results.to_triple(@takes_context ? @method.call(context(env)) : @method.call)
    end

    private

    # Fission's handlers use these without requiring them.
    def require_libraries
      require 'logger'
      require 'rack'
    rescue LoadError
      require_relative 'rack_stand_in'
    end

    def load_directory
      scripts = @code.find('**/*.rb').reject { |name| name.start_with?(*UNLOADED_FOLDERS) }
      refuse('The archive has no .rb file to load. Files found', @code.find('*')) if scripts.empty?
      scripts.each { |name| require @code.absolute(name) }
    end

    def find_method(name)
      found = (Object.private_instance_methods(false) + Object.instance_methods(false))
              .to_h { |each| [each.to_s, Object.instance_method(each).bind(TOPLEVEL_BINDING.receiver)] }
              .select { |_name, method| method.source_location&.first&.start_with?(@code.absolute('')) }
      found[name] || refuse(%(The code has no top-level method named "#{name}". Methods found), found.keys)
    end

    def refuse(problem, found)
      is_app = defined?(Sinatra) || @code.find('*.ru').any?
      raise LoadFailure, "#{problem}: #{LoadFailure.list(found)}.#{APP_ADVICE if is_app}"
    end

    def takes_context?
      needed = @method.parameters.count { |kind, _| kind == :req }
      raise LoadFailure, %("#{@method.name}" needs #{needed} arguments. A handler takes none, or one.) if needed > 1

      @method.parameters.any? { |kind, _| %i[req opt rest].include?(kind) }
    end

    def read_body(env)
      body = env['rack.input'].read_once(MAX_BODY_BYTES + 1) if env['CONTENT_LENGTH'].to_i <= MAX_BODY_BYTES
      return body if body && body.bytesize <= MAX_BODY_BYTES

      raise BadRequest.new("The request body is larger than #{MAX_BODY_BYTES >> 20} MB.", 413)
    end

    def context(given)
      env = given.except('HTTP_TRANSFER_ENCODING').transform_values do |value|
        value.is_a?(String) ? value.dup.force_encoding(Encoding::UTF_8).scrub : value
      end
      Context.new(env, @request_class.new(env), @logger)
    end
  end
end
