<?php

declare(strict_types=1);

namespace Tenantry\Http;

final class Request
{
    /** @param array<string, list<string>> $headers by lower-case name */
    public function __construct(
        public readonly string $method,
        public readonly string $target,
        public readonly string $version,
        public readonly array $headers,
        public string $body,
        public readonly string $peer,
    ) {
    }

    public function header(string $name): string
    {
        return implode($name === 'cookie' ? '; ' : ', ', $this->headers[$name] ?? []);
    }

    /** Empty unless the header is fit to be written to the log. */
    public function id(): string
    {
        $given = $this->header('x-request-id');
        return preg_match('/^[\w.:=-]{1,128}$/D', $given) ? $given : '';
    }

    public function path(): string
    {
        return explode('?', $this->target, 2)[0];
    }

    public function query(): string
    {
        return explode('?', $this->target, 2)[1] ?? '';
    }

    public function keepsAlive(): bool
    {
        return $this->version === '1.1' && stripos($this->header('connection'), 'close') === false;
    }
}
