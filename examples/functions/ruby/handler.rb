# frozen_string_literal: true

require 'json'

def handler(context)
  name = context.request.params.fetch('name', 'world')
  [200, { 'content-type' => 'application/json' }, [JSON.generate(hello: name)]]
end
