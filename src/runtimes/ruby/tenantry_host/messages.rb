# frozen_string_literal: true

module TenantryHost
  # The function answered with something that cannot be sent.
  class InvalidResponse < StandardError; end

  # The caller's mistake, already worded for the caller.
  class BadRequest < StandardError
    attr_reader :status

    def initialize(text, status = 400)
      super(text)
      @status = status
    end
  end

  # The host's own answers, as Rack triples.
  module Reply
    def self.text(status, text) = [status, { 'content-type' => 'text/plain; charset=utf-8' }, [text]]

    # The cause goes to the log alone, as callers may be strangers to the function's author.
    def self.failure(error)
      return text(error.status, error.message) if error.is_a?(BadRequest)

      Log.error('The function failed', error)
      return text(500, 'Internal server error') unless error.is_a?(InvalidResponse)

      text(500, 'The function returned an invalid response. Its log has the details.')
    end
  end

  # Unlike `warn`, this cannot be silenced by the function's $VERBOSE.
  module Log
    def self.error(title, error)
      causes = Enumerator.produce(error, &:cause).take_while(&:itself)
      traces = causes.map do |each|
        kind = each.class.to_s.delete_prefix('TenantryHost::')
        ["#{kind}: #{each.message}", *each.backtrace].map(&:b).join("\n\tfrom ")
      end
      $stderr.write("#{title}: #{traces.join("\nCaused by ")}\n")
    end
  end
end
