<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\MessageInterface;
use Psr\Http\Message\StreamInterface;

abstract class Message implements MessageInterface
{
    use Accessors;

    protected string $protocolVersion = '1.1';
    /** @var array<string, array{string, list<string>}> the name as given and the values, by lower-case name */
    protected array $headers = [];
    protected StreamInterface $body;

    public function getHeaders(): array
    {
        return array_column($this->headers, 1, 0);
    }

    public function hasHeader(string $name): bool
    {
        return isset($this->headers[strtolower($name)]);
    }

    public function getHeader(string $name): array
    {
        return $this->headers[strtolower($name)][1] ?? [];
    }

    public function getHeaderLine(string $name): string
    {
        return implode(', ', $this->getHeader($name));
    }

    public function withHeader(string $name, mixed $value): static
    {
        $values = array_map(strval(...), is_array($value) ? array_values($value) : [$value]);
        return $this->with('headers', array_replace($this->headers, [strtolower($name) => [$name, $values]]));
    }

    public function withAddedHeader(string $name, mixed $value): static
    {
        return $this->withHeader($name, [...$this->getHeader($name), ...(is_array($value) ? $value : [$value])]);
    }

    public function withoutHeader(string $name): static
    {
        return $this->with('headers', array_diff_key($this->headers, [strtolower($name) => true]));
    }
}
