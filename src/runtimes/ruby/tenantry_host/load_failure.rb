# frozen_string_literal: true

require_relative 'traces'

module TenantryHost
  # A failure that the host found itself, already worded for the function's author.
  class LoadFailure < StandardError
    MAX_LISTED = 20
    MAX_MESSAGE_LENGTH = 2000
    # In the author's own files: the others have absolute paths, or are installed gems.
    POSITION = %r{\A(?![/<(]|vendor/bundle/)[^:\n]+:\d+}
    ABSOLUTE_PATH = %r{(?<![^\s'"`(=])(/[^\s'"`()/]+)[^\s'"`()]*}

    class << self
      def list(names)
        return 'none' if names.empty?

        more = " and #{names.size - MAX_LISTED} more" if names.size > MAX_LISTED
        "#{names.sort.first(MAX_LISTED).join(', ')}#{more}"
      end

      # What went wrong and where, in one paragraph that names no absolute path of this machine.
      def describe(error)
        return error.message if error.is_a?(self)

        message, *backtrace = [error.message, *error.backtrace].map do |text|
          Traces.readable(text.b).force_encoding(Encoding::UTF_8).scrub
        end
        # A syntax error's position starts its message. That of any other error is in its backtrace.
        position = [(message if error.is_a?(SyntaxError)), *backtrace].filter_map { |line| line&.[](POSITION) }.first
        "#{error.class}: #{summarize(message.delete_prefix("#{position}: "))}#{" (#{position})" if position}"
      end

      private

      # From Ruby 3.4, a syntax error's cause follows a caret below the quoted source.
      def summarize(message)
        cause = message[/^ +\| +\^~* (.+)/, 1] || message[/.*/]
        hide_paths(Traces.relative(cause))[0, MAX_MESSAGE_LENGTH]
      end

      # Leaves alone what only looks like a path, such as the route /api/users.
      def hide_paths(text)
        text.gsub(ABSOLUTE_PATH) { |path| File.exist?(Regexp.last_match(1)) ? File.basename(path) : path }
      end
    end
  end
end
