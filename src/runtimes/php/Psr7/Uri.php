<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\UriInterface;

final class Uri implements UriInterface
{
    use Accessors;

    private string $scheme = 'http';
    private string $userInfo = '';
    private string $host;
    private ?int $port;
    private string $fragment = '';

    public function __construct(string $authority, private string $path, private string $query)
    {
        $parts = parse_url("//$authority");
        $this->host = strtolower($parts['host'] ?? 'localhost');
        $this->port = $parts['port'] ?? null;
    }

    public function __toString(): string
    {
        return ($this->scheme === '' ? '' : "$this->scheme:")
            . ($this->host === '' ? '' : "//{$this->getAuthority()}")
            . $this->path
            . ($this->query === '' ? '' : "?$this->query")
            . ($this->fragment === '' ? '' : "#$this->fragment");
    }

    public function getAuthority(): string
    {
        return trim("$this->userInfo@$this->host:$this->port", '@:');
    }

    public function withScheme(string $scheme): static
    {
        return $this->with('scheme', strtolower($scheme));
    }

    public function withUserInfo(string $user, ?string $password = null): static
    {
        return $this->with('userInfo', $password === null ? $user : "$user:$password");
    }

    public function withHost(string $host): static
    {
        return $this->with('host', strtolower($host));
    }
}
