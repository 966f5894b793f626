# frozen_string_literal: true

require 'uri'

# The commonly used parts of Rack, for functions that come without the gem.
module Rack
  # Parameters are flat: `a[b]=1` has the name `a[b]`, and the last of several values wins.
  class Request
    attr_reader :env

    { request_method: 'REQUEST_METHOD', path: 'PATH_INFO', path_info: 'PATH_INFO', query_string: 'QUERY_STRING',
      content_type: 'CONTENT_TYPE', content_length: 'CONTENT_LENGTH', user_agent: 'HTTP_USER_AGENT',
      body: 'rack.input' }.each do |name, key|
      define_method(name) { env[key] }
    end

    %w[GET HEAD POST PUT PATCH DELETE OPTIONS].each do |verb|
      define_method("#{verb.downcase}?") { request_method == verb }
    end

    def initialize(env)
      @env = env
    end

    def get_header(key) = env[key]

    def media_type = content_type&.[](/[^;\s]+/)&.downcase

    def content_charset = content_type&.[](/;\s*charset="?([^";\s]+)/i, 1)

    def fullpath = query_string.empty? ? path : "#{path}?#{query_string}"

    def scheme = env['HTTP_X_FORWARDED_PROTO'] || env['rack.url_scheme']

    def url = "#{scheme}://#{env['HTTP_X_FORWARDED_HOST'] || env['HTTP_HOST']}#{fullpath}"

    def params = self.GET.merge(self.POST)

    def cookies = env['HTTP_COOKIE'].to_s.split(/; */).map { |pair| decode(pair) }.reduce({}, :merge)

    define_method(:GET) { decode(query_string) }
    define_method(:POST) { media_type == 'application/x-www-form-urlencoded' ? decode(body.read, 'binary') : {} }

    private

    # The decoder accepts only ASCII.
    def decode(form, encoding = 'utf-8')
      URI.decode_www_form(form.b.gsub(/[^[:ascii:]]/) { |byte| format('%%%02X', byte.ord) }, encoding).to_h
    end
  end

  # Collects a status, headers and a body.
  class Response
    attr_accessor :status, :body
    attr_reader :headers

    def initialize(body = nil, status = 200, headers = {})
      @body = body.respond_to?(:each) ? body : [body.to_s]
      @status = status
      @headers = headers.transform_keys { |name| name.to_s.downcase }
    end

    def [](name) = headers[name.downcase]

    def []=(name, value)
      headers[name.downcase] = value
    end
    alias set_header []=

    def content_type=(type)
      self['content-type'] = type
    end

    def redirect(target, status = 302)
      self.status = status
      self['location'] = target
    end

    def write(piece)
      self.body = [*body, piece.to_s]
    end

    def finish = [status, headers, body]
    alias to_a finish
  end
end
