<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\StreamInterface;
use Psr\Http\Message\UploadedFileInterface;
use RuntimeException;

final class UploadedFile implements UploadedFileInterface
{
    use Accessors;

    private string $clientFilename;
    private string $clientMediaType;
    private int $size;
    private int $error;

    /** @param array<string, string|int> $upload as in $_FILES */
    public function __construct(private readonly array $upload)
    {
        ['name' => $this->clientFilename, 'type' => $this->clientMediaType] = $upload;
        ['size' => $this->size, 'error' => $this->error] = $upload;
    }

    public function getStream(): StreamInterface
    {
        return new Stream(file_get_contents($this->upload['tmp_name']));
    }

    public function moveTo(string $targetPath): void
    {
        @rename($this->upload['tmp_name'], $targetPath) || throw new RuntimeException("Cannot write $targetPath.");
    }
}
