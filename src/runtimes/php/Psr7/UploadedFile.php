<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\StreamInterface;
use Psr\Http\Message\UploadedFileInterface;
use RuntimeException;

final class UploadedFile implements UploadedFileInterface
{
    /** @param array<string, string|int> $upload as in $_FILES */
    public function __construct(private readonly array $upload)
    {
    }

    public function getStream(): StreamInterface
    {
        return new Stream(file_get_contents($this->upload['tmp_name']));
    }

    public function getSize(): int
    {
        return $this->upload['size'];
    }

    public function getError(): int
    {
        return $this->upload['error'];
    }

    public function getClientFilename(): string
    {
        return $this->upload['name'];
    }

    public function getClientMediaType(): string
    {
        return $this->upload['type'];
    }

    public function moveTo(string $targetPath): void
    {
        @rename($this->upload['tmp_name'], $targetPath) || throw new RuntimeException("Cannot write $targetPath.");
    }
}
