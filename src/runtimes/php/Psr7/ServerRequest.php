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
    protected string $requestTarget;
    protected UriInterface $uri;
    protected array $serverParams;
    protected array $queryParams;
    protected array $cookieParams;
    protected array $uploadedFiles;
    protected array|object|null $parsedBody;
    protected array $attributes = [];

    public function __construct(Request $request, RequestVariables $variables)
    {
        foreach ($request->headers as $name => $values) {
            $this->headers[$name] = [ucwords("$name", '-'), $values];
        }
        $this->protocolVersion = $request->version;
        $this->body = new Stream($request->body);
        $this->method = $request->method;
        $this->requestTarget = $request->target;
        $this->uri = new Uri($request->header('host'), $request->path(), $request->query());
        $this->serverParams = $variables->server;
        $this->queryParams = $variables->query;
        $this->cookieParams = $variables->cookies;
        $this->uploadedFiles = $variables->form?->files(fn (array $upload) => new UploadedFile($upload)) ?? [];
        $this->parsedBody = $variables->form?->fields;
    }

    public function withUri(UriInterface $uri, bool $preserveHost = false): static
    {
        $request = $this->with('uri', $uri);
        return $uri->getHost() === '' || ($preserveHost && $this->hasHeader('Host'))
            ? $request
            : $request->withHeader('Host', rtrim("{$uri->getHost()}:{$uri->getPort()}", ':'));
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
