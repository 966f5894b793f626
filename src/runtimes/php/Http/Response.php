<?php

declare(strict_types=1);

namespace Tenantry\Http;

use Closure;
use InvalidArgumentException;

final class Response
{
    /**
     * @param list<array{string, string}> $headers names with values
     * @param bool $isPart whether more of the body follows
     * @param bool $isFailure whether it stands in for the function's answer
     */
    public function __construct(
        public readonly int $status,
        public readonly array $headers = [],
        public string $body = '',
        public readonly bool $isPart = false,
        public readonly bool $isFailure = false,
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

    public static function text(int $status, string $text, bool $isFailure = false): self
    {
        return new self($status, [['Content-Type', 'text/plain; charset=utf-8']], $text, isFailure: $isFailure);
    }

    /** The cause goes to the log alone, as callers may be strangers to the function's author. */
    public static function failure(string $cause, ?Closure $log = null): self
    {
        ($log ?? error_log(...))("The function failed: $cause");
        return self::text(500, 'Internal server error', isFailure: true);
    }
}
