# frozen_string_literal: true

require 'json'

# Greets the caller: GET ?name=Ada answers {"message":"Hello, Ada!","hasApiKey":false}.
def handler(context)
  name = context.request.params.fetch('name', 'world')
  api_key = read_secret(context.request, 'my-function', 'api-key')
  body = { message: "#{ENV.fetch('GREETING', 'Hello')}, #{name}!", hasApiKey: !api_key.nil? }
  [200, { 'content-type' => 'application/json' }, [JSON.generate(body)]]
end

# Each key of a secret is a file, once tenantry.yaml gives the function that secret.
def read_secret(request, secret, key)
  tenant = request.env['HTTP_X_FISSION_FUNCTION_NAMESPACE']
  path = "#{ENV.fetch('TENANTRY_SECRETS_DIR', '/secrets')}/#{tenant}/#{secret}/#{key}"
  File.read(path) if File.exist?(path)
end
