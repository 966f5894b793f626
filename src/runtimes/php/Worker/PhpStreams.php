<?php

declare(strict_types=1);

namespace Tenantry\Worker;

// phpcs:disable PSR1.Methods.CamelCapsMethodName -- PHP dictates the names of a stream wrapper's methods.

/** Stands in for the php:// streams, to make php://input the request body. The others work as usual. */
final class PhpStreams
{
    private static string $input;

    /** @var resource|null set by PHP */
    public $context;
    /** @var resource|false */
    private $stream;

    public static function install(string $input): void
    {
        self::$input = $input;
        stream_wrapper_unregister('php');
        stream_wrapper_register('php', self::class);
    }

    public function stream_open(string $path, string $mode): bool
    {
        stream_wrapper_restore('php');
        if (strtolower($path) === 'php://input') {
            $this->stream = fopen('php://memory', 'r+');
            fwrite($this->stream, self::$input);
            rewind($this->stream);
        } else {
            $this->stream = @fopen($path, $mode);
        }
        self::install(self::$input);
        return $this->stream !== false;
    }

    public function __call(string $method, array $arguments): mixed
    {
        return match ($method) {
            'stream_read', 'stream_write', 'stream_eof', 'stream_tell', 'stream_truncate', 'stream_flush', 'stream_stat'
                => str_replace('stream_', 'f', $method)($this->stream, ...$arguments),
            'stream_seek' => fseek($this->stream, ...$arguments) === 0,
            'stream_cast' => $this->stream,
            'stream_lock' => true,
            default => false,
        };
    }
}
