# frozen_string_literal: true

module TenantryHost
  # A failure that the host found itself, already worded for the function's author.
  class LoadFailure < StandardError
    MAX_LISTED = 20
    MAX_MESSAGE_LENGTH = 2000
    # Inline code has no name of its own, and that of the file which holds it would mean nothing to its author.
    INLINE_NAME = 'handler.rb'
    ABSOLUTE_PATH = %r{(?<![^\s'"`(=])(/[^\s'"`()/]+)[^\s'"`()]*}

    class << self
      def list(names)
        return 'none' if names.empty?

        more = " and #{names.size - MAX_LISTED} more" if names.size > MAX_LISTED
        "#{names.sort.first(MAX_LISTED).join(', ')}#{more}"
      end

      # What went wrong and where, in one paragraph that names no absolute path of this machine.
      def describe(error, code_path)
        return error.message if error.is_a?(self)

        base = "#{File.directory?(code_path) ? code_path : File.dirname(code_path)}/"
        message, *backtrace = [error.message, *error.backtrace].map { |text| readable(text, code_path, base) }
        position = find_position([message, *backtrace], base)
        "#{error.class}: #{summarize(message, base)}#{" (#{position})" if position}"
      end

      private

      def readable(text, code_path, base)
        valid = text.dup.force_encoding(Encoding::UTF_8).scrub
        File.directory?(code_path) ? valid : valid.gsub(code_path) { base + INLINE_NAME }
      end

      # A syntax error's position starts its message. That of any other error is in its backtrace.
      def find_position(lines, base)
        lines.filter_map { |line| line[/\A#{Regexp.escape(base)}([^:\n]+:\d+)/, 1] }.first
      end

      # From Ruby 3.4, a syntax error's cause follows a caret below the quoted source.
      def summarize(message, base)
        cause = message[/^ +\| +\^~* (.+)/, 1] || message[/.*/].sub(/\A#{Regexp.escape(base)}[^:]+:\d+: /, '')
        hide_paths(cause.gsub(base, ''))[0, MAX_MESSAGE_LENGTH]
      end

      # Leaves alone what only looks like a path, such as the route /api/users.
      def hide_paths(text)
        text.gsub(ABSOLUTE_PATH) { |path| File.exist?(Regexp.last_match(1)) ? File.basename(path) : path }
      end
    end
  end
end
