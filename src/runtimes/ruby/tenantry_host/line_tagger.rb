# frozen_string_literal: true

module TenantryHost
  # Marks one stream's bytes as src/workloads/call-tags.ts describes. Text of no known call has the id ''.
  class LineTagger
    SEPARATOR = "\x1f"
    CUT_CHARACTER = /(?:[\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2})\z/n

    def initialize
      # Whose line the stream is in the middle of.
      @open = nil
      @set_aside = []
    end

    def unfinished_line?(request_id) = @open == request_id || @set_aside.include?(request_id)

    def tag(request_id, text)
      return text if text.empty?

      start = @open == request_id ? '' : leave_line + enter_line(request_id)
      @open = text.end_with?("\n") ? nil : request_id
      escaped = text.gsub(SEPARATOR, '^_')
      escaped.gsub!(/\n(?!\z)/, "\n#{SEPARATOR}[#{request_id}] ") unless request_id.empty?
      start + escaped + (CUT_CHARACTER.match?(text) ? '' : leave_line)
    end

    private

    def leave_line
      return '' unless @open

      @set_aside << @open
      @open = nil
      "#{SEPARATOR}\n"
    end

    def enter_line(request_id)
      return "#{SEPARATOR}[#{request_id}]+" if @set_aside.delete(request_id)

      request_id.empty? ? '' : "#{SEPARATOR}[#{request_id}] "
    end
  end
end
