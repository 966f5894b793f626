# frozen_string_literal: true

require_relative 'load_failure'
require_relative 'traces'

module TenantryHost
  # A function's files, which are a directory or one inline file, and the gems that come with them.
  class Code
    def initialize(path)
      raise LoadFailure, "The function's code (#{File.basename(path)}) is missing." unless File.exist?(path)

      # Ruby reports the files that it requires by their real paths.
      @path = File.realpath(path)
      Traces.folder = @folder = inline? ? File.dirname(@path) : @path
      Dir.chdir(@folder)
      add_gems unless inline?
    end

    def inline? = File.file?(@path)

    def find(pattern) = Dir.glob(pattern, base: @folder)

    def absolute(name) = File.join(@folder, name)

    # Inline code has no name of its own, and that of the file which holds it would mean nothing to its author.
    # So it goes by the one that is asked for. Returns the text, and the path for backtraces.
    def source(name) = [File.read(inline? ? @path : absolute(name), encoding: 'bom|utf-8'), absolute(name)]

    # Call it once the host has required what it needs, since a file such as logger.rb then hides the library.
    def put_first_on_load_path = $LOAD_PATH.unshift(@folder, absolute('lib'))

    private

    def add_gems
      $LOAD_PATH.unshift(*installed_gem_paths, *source_gem_paths)
      # For code that sets Bundler up itself, which would refuse a lockfile with other versions of the host's libraries.
      %w[json stringio].each { |name| Gem.loaded_specs.delete(name) } if defined?(Gem)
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
  end
end
