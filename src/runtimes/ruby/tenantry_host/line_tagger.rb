# frozen_string_literal: true

module TenantryHost
  # Marks one stream's bytes as src/workloads/call-tags.ts describes. Text of no known call has the id ''.
  class LineTagger
    SEPARATOR = "\x1f"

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
      start + (request_id.empty? ? escaped : escaped.gsub(/\n(?!\z)/, "\n#{SEPARATOR}[#{request_id}] "))
    end

    private

    def leave_line
      return '' unless @open
      return "\n" if @open.empty?

      @set_aside << @open
      "#{SEPARATOR}\n"
    end

    def enter_line(request_id)
      return '' if request_id.empty?

      "#{SEPARATOR}[#{request_id}]#{@set_aside.delete(request_id) ? '+' : ' '}"
    end
  end
end
