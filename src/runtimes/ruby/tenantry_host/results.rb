# frozen_string_literal: true

require 'json'

module TenantryHost
  # Makes a Rack triple of what a handler returns.
  module Results
    LAMBDA_KEYS = %w[statusCode headers multiValueHeaders cookies body isBase64Encoded].freeze

    class << self
      def to_triple(result)
        case result
        when Array then unchunked(*result)
        when Rack::Response then unchunked(*result.finish)
        when Hash then from_hash(result)
        else with_body(200, {}, result.respond_to?(:each) ? result : result.to_s)
        end
      end

      private

      # Only an app's middleware encodes chunks by itself.
      def unchunked(status = nil, headers = nil, body = nil, *)
        headers = headers.reject { |name, _| name.to_s.casecmp?('transfer-encoding') } if headers.is_a?(Hash)
        [status, headers, body]
      end

      def from_hash(hash)
        fields = hash.transform_keys(&:to_s)
        return with_json(200, {}, hash) unless fields['statusCode'].is_a?(Integer) && (fields.keys - LAMBDA_KEYS).empty?

        status, body = fields.values_at('statusCode', 'body')
        return with_json(status, lambda_headers(fields), body) unless body.nil? || body.is_a?(String)

        with_body(status, lambda_headers(fields), fields['isBase64Encoded'] ? body.to_s.unpack1('m') : body.to_s)
      end

      def lambda_headers(fields)
        pairs = [*fields['headers'], *fields['multiValueHeaders'], ['set-cookie', fields['cookies']]]
        pairs.group_by { |name, _| name.to_s.downcase }.transform_values { |same| same.flat_map(&:last).compact.uniq }
      end

      def with_json(status, headers, value)
        [status, { 'content-type' => 'application/json', **headers }, [JSON.generate(value)]]
      end

      def with_body(status, headers, body)
        is_text = body.is_a?(String) && body.encoding != Encoding::BINARY && body.valid_encoding?
        body = body.encode(Encoding::UTF_8) if is_text && !headers.key?('content-type')
        [status, { 'content-type' => 'text/plain; charset=utf-8', **headers }, body]
      end
    end
  end
end
