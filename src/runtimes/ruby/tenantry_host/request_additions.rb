# frozen_string_literal: true

module TenantryHost
  # What a handler's request has beyond Rack's.
  module RequestAdditions
    PATH_PARAMETER_PREFIX = 'HTTP_X_FISSION_PARAMS_'

    def headers
      env.filter_map do |key, value|
        next unless key.start_with?('HTTP_', 'CONTENT_')

        [key.delete_prefix('HTTP_').split('_').map(&:capitalize).join('-'), value]
      end.to_h
    end

    def path_parameters
      env.select { |key, _| key.start_with?(PATH_PARAMETER_PREFIX) }
         .transform_keys { |key| key.delete_prefix(PATH_PARAMETER_PREFIX).downcase }
    end

    def params = super.merge(path_parameters)

    def text = by_charset(body.string)

    # Rack takes every form for UTF-8, and version 3 uses the body up, whose bytes a signature is checked against.
    define_method(:POST) do
      position = body.pos
      body.rewind
      @form ||= media_type == 'application/x-www-form-urlencoded' ? by_charset(super()) : super()
    ensure
      body.pos = position
    end

    private

    def by_charset(value)
      case value
      when Hash then by_charset(value.to_a).to_h
      when Array then value.map { |each| by_charset(each) }
      when String then value.encode(Encoding::UTF_8, charset, invalid: :replace, undef: :replace)
      end
    end

    def charset
      Encoding.find((content_charset || 'utf-8').sub(/\Autf8\z/i, 'utf-8').sub(/\Alatin1\z/i, 'iso-8859-1'))
    rescue ArgumentError
      raise BadRequest.new("The charset #{content_charset.inspect} is not supported.", 415)
    end
  end
end
