<?php

declare(strict_types=1);

namespace Tenantry\Http;

use Closure;
use InvalidArgumentException;

final class Response
{
    private const FRAMING_HEADERS = ['connection', 'content-length', 'transfer-encoding'];

    /** @param list<array{string, string}> $headers names with values */
    public function __construct(
        public readonly int $status,
        public readonly array $headers = [],
        public readonly string $body = '',
    ) {
        // A 1xx status would leave the caller waiting for the real one.
        if ($status < 200 || $status > 999) {
            throw new InvalidArgumentException("The status must be from 200 to 999, not $status.");
        }
        foreach ($headers as [$name, $value]) {
            if (!preg_match('/^[\w!#$%&\'*+.^`|~-]+$/D', $name) || preg_match('/[\x00-\x08\x0a-\x1f\x7f]/', $value)) {
                throw new InvalidArgumentException("The header \"$name\" has a character that HTTP forbids.");
            }
        }
    }

    public static function text(int $status, string $text): self
    {
        return new self($status, [['Content-Type', 'text/plain; charset=utf-8']], $text);
    }

    /** The cause goes to the log alone, as callers may be strangers to the function's author. */
    public static function failure(string $cause, ?Closure $log = null): self
    {
        ($log ?? error_log(...))("The function failed: $cause");
        return self::text(500, 'Internal server error');
    }

    public function encode(bool $withBody, bool $keepAlive): string
    {
        $head = "HTTP/1.1 $this->status \r\nConnection: " . ($keepAlive ? 'keep-alive' : 'close') . "\r\n";
        foreach ($this->headers as [$name, $value]) {
            if (!in_array(strtolower($name), self::FRAMING_HEADERS, true)) {
                $head .= "$name: $value\r\n";
            }
        }
        if ($this->status === 204 || $this->status === 304) {
            return "$head\r\n";
        }
        return $head . 'Content-Length: ' . strlen($this->body) . "\r\n\r\n" . ($withBody ? $this->body : '');
    }
}
