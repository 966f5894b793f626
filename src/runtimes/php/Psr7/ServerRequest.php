<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\ServerRequestInterface;
use Psr\Http\Message\UriInterface;
use Tenantry\Http\Request;
use Tenantry\Worker\RequestVariables;

final class ServerRequest extends Message implements ServerRequestInterface
{
    protected string $method;
    protected string $target;
    protected UriInterface $uri;
    protected array $query;
    protected array $cookies;
    protected array $files;
    protected array|object|null $parsedBody;
    protected array $attributes = [];

    public function __construct(Request $request, private readonly RequestVariables $variables)
    {
        foreach ($request->headers as $name => $values) {
            $this->headers[$name] = [ucwords("$name", '-'), $values];
        }
        $this->version = $request->version;
        $this->body = new Stream($request->body);
        $this->method = $request->method;
        $this->target = $request->target;
        $this->uri = new Uri($request->header('host'), $request->path(), $request->query());
        $this->query = $variables->query;
        $this->cookies = $variables->cookies;
        $this->files = $variables->form?->files(fn (array $upload) => new UploadedFile($upload)) ?? [];
        $this->parsedBody = $variables->form?->fields;
    }

    public function getMethod(): string
    {
        return $this->method;
    }

    public function withMethod(string $method): static
    {
        return $this->with('method', $method);
    }

    public function getRequestTarget(): string
    {
        return $this->target;
    }

    public function withRequestTarget(string $requestTarget): static
    {
        return $this->with('target', $requestTarget);
    }

    public function getUri(): UriInterface
    {
        return $this->uri;
    }

    public function withUri(UriInterface $uri, bool $preserveHost = false): static
    {
        $request = $this->with('uri', $uri);
        return $uri->getHost() === '' || ($preserveHost && $this->hasHeader('Host'))
            ? $request
            : $request->withHeader('Host', rtrim("{$uri->getHost()}:{$uri->getPort()}", ':'));
    }

    public function getServerParams(): array
    {
        return $this->variables->server;
    }

    public function getQueryParams(): array
    {
        return $this->query;
    }

    public function withQueryParams(array $query): static
    {
        return $this->with('query', $query);
    }

    public function getCookieParams(): array
    {
        return $this->cookies;
    }

    public function withCookieParams(array $cookies): static
    {
        return $this->with('cookies', $cookies);
    }

    public function getUploadedFiles(): array
    {
        return $this->files;
    }

    public function withUploadedFiles(array $uploadedFiles): static
    {
        return $this->with('files', $uploadedFiles);
    }

    public function getParsedBody(): array|object|null
    {
        return $this->parsedBody;
    }

    public function withParsedBody(array|object|null $data): static
    {
        return $this->with('parsedBody', $data);
    }

    public function getAttributes(): array
    {
        return $this->attributes;
    }

    public function getAttribute(string $name, mixed $default = null): mixed
    {
        return array_key_exists($name, $this->attributes) ? $this->attributes[$name] : $default;
    }

    public function withAttribute(string $name, mixed $value): static
    {
        return $this->with('attributes', [$name => $value] + $this->attributes);
    }

    public function withoutAttribute(string $name): static
    {
        return $this->with('attributes', array_diff_key($this->attributes, [$name => true]));
    }
}
