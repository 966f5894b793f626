# frozen_string_literal: true

module TenantryHost
  # Makes backtraces name the function's files as its author does, and leave out the host's frames. It works on text,
  # since frameworks and Ruby itself print backtraces too.
  module Traces
    HOST_FRAME = /^[ \t]*(?:from )?#{Regexp.escape(File.dirname(__dir__))}[^:\n]+:\d+:in [`'][^\n]*'(?:\n|\z)/

    class << self
      def folder=(path)
        @prefix = "#{path}/"
        @before_position = Regexp.new("#{Regexp.escape(@prefix)}(?=[^:\\n]+:\\d)")
      end

      def relative(text) = @prefix ? text.gsub(@prefix, '') : text

      # Takes and returns bytes.
      def readable(bytes)
        text = bytes.dup.force_encoding(Encoding::UTF_8)
        return bytes unless @prefix && text.valid_encoding?

        text.gsub(HOST_FRAME, '').gsub(@before_position, '').b
      end
    end
  end
end
