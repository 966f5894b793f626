# frozen_string_literal: true

require_relative 'load_failure'

module TenantryHost
  # Loads a function's code, a directory or one file, and finds the top-level method that an entrypoint names.
  class Loader
    DEFAULT_ENTRYPOINT = 'handler'
    UNLOADED_FOLDERS = %w[vendor/ test/ spec/].freeze

    def initialize(code_path)
      @code_path = code_path
    end

    def handler(entrypoint)
      raise LoadFailure, "The function's code (#{File.basename(@code_path)}) is missing." unless File.exist?(@code_path)

      File.directory?(@code_path) ? load_directory : load_file
      find_method(entrypoint.strip.empty? ? DEFAULT_ENTRYPOINT : entrypoint.strip)
    end

    private

    def load_file
      load_rack
      Kernel.load(@code_path)
    end

    def load_directory
      scripts = find('**/*.rb').reject { |name| name.start_with?(*UNLOADED_FOLDERS) }
      if scripts.empty?
        raise LoadFailure, "The archive has no .rb file to load. Files found: #{LoadFailure.list(find('*'))}."
      end

      add_gems
      load_rack
      scripts.each { |name| require absolute(name) }
    end

    def add_gems
      $LOAD_PATH.unshift(*installed_gem_paths, *source_gem_paths).push(@code_path, absolute('lib'))
      # For code that sets Bundler up itself.
      ENV.update('BUNDLE_GEMFILE' => absolute('Gemfile'), 'BUNDLE_PATH' => absolute('vendor/bundle'),
                 'BUNDLE_WITHOUT' => 'development:test', 'BUNDLE_IGNORE_CONFIG' => '1')
    end

    def installed_gem_paths
      find('vendor/bundle/ruby/*/specifications/*.gemspec').flat_map do |name|
        Gem::Specification.load(absolute(name))&.full_require_paths || []
      end
    end

    # Gems that the Gemfile takes from Git or from a path.
    def source_gem_paths
      find('{*,*/*,vendor/*/*,vendor/bundle/ruby/*/bundler/gems/**}/*.gemspec').map do |name|
        absolute("#{File.dirname(name)}/lib")
      end
    end

    # Fission's handlers use Rack without requiring it.
    def load_rack
      require 'rack'
    rescue LoadError
      require_relative 'rack_stand_in'
    end

    def find_method(name)
      found = top_level_methods
      found.fetch(name.to_sym) do
        names = LoadFailure.list(found.keys)
        raise LoadFailure, %(The code has no top-level method named "#{name}". Methods found: #{names}.)
      end
    end

    def top_level_methods
      (Object.private_instance_methods(false) + Object.instance_methods(false))
        .to_h { |name| [name, Object.instance_method(name).bind(TOPLEVEL_BINDING.receiver)] }
        .select { |_name, method| method.source_location&.first&.start_with?(@code_path) }
    end

    def find(pattern) = Dir.glob(pattern, base: @code_path)

    def absolute(name) = File.join(@code_path, name)
  end
end
