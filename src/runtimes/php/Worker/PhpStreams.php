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

    public function stream_read(int $count): string|false
    {
        return fread($this->stream, $count);
    }

    public function stream_write(string $data): int
    {
        return (int) fwrite($this->stream, $data);
    }

    public function stream_eof(): bool
    {
        return feof($this->stream);
    }

    public function stream_seek(int $offset, int $whence): bool
    {
        return fseek($this->stream, $offset, $whence) === 0;
    }

    public function stream_tell(): int
    {
        return (int) ftell($this->stream);
    }

    public function stream_truncate(int $size): bool
    {
        return ftruncate($this->stream, $size);
    }

    public function stream_flush(): bool
    {
        return fflush($this->stream);
    }

    public function stream_stat(): array|false
    {
        return fstat($this->stream);
    }

    public function stream_lock(int $operation): bool
    {
        return true;
    }

    public function stream_set_option(int $option, int $first, ?int $second): bool
    {
        return false;
    }

    /** @return resource */
    public function stream_cast(int $purpose)
    {
        return $this->stream;
    }
}
