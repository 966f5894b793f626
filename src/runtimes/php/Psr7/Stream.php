<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\StreamInterface;
use RuntimeException;

/** A body in memory. */
final class Stream implements StreamInterface
{
    /** @var resource|null */
    private $memory;

    public function __construct(string $bytes = '')
    {
        $this->memory = fopen('php://memory', 'r+');
        $this->write($bytes);
        $this->rewind();
    }

    public function __toString(): string
    {
        return $this->memory ? stream_get_contents($this->memory, offset: 0) : '';
    }

    public function getContents(): string
    {
        return stream_get_contents($this->open());
    }

    public function getSize(): ?int
    {
        return $this->memory ? fstat($this->memory)['size'] : null;
    }

    public function tell(): int
    {
        return ftell($this->open());
    }

    public function eof(): bool
    {
        return !$this->memory || $this->tell() >= $this->getSize();
    }

    public function isReadable(): bool
    {
        return $this->memory !== null;
    }

    public function isWritable(): bool
    {
        return $this->memory !== null;
    }

    public function isSeekable(): bool
    {
        return $this->memory !== null;
    }

    public function read(int $length): string
    {
        return $length > 0 ? fread($this->open(), $length) : '';
    }

    public function write(mixed $string): int
    {
        return fwrite($this->open(), (string) $string);
    }

    public function seek(int $offset, int $whence = SEEK_SET): void
    {
        fseek($this->open(), $offset, $whence) === 0 || throw new RuntimeException("Cannot seek to $offset.");
    }

    public function rewind(): void
    {
        $this->seek(0);
    }

    public function getMetadata(?string $key = null): mixed
    {
        $metadata = $this->memory ? stream_get_meta_data($this->memory) : [];
        return $key === null ? $metadata : $metadata[$key] ?? null;
    }

    public function close(): void
    {
        $this->memory = null;
    }

    /** @return resource|null */
    public function detach()
    {
        [$memory, $this->memory] = [$this->memory, null];
        return $memory;
    }

    /** @return resource */
    private function open()
    {
        return $this->memory ?? throw new RuntimeException('The stream is closed.');
    }
}
