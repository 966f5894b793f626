<?php

declare(strict_types=1);

namespace Tenantry\Http;

use LengthException;
use Tenantry\Wire;

/** Reads HTTP/1 requests from one connection. */
final class RequestReader
{
    /** Room for the headers that the gateway adds to a request already at its own limit. */
    private const MAX_HEAD_BYTES = 64 * 1024;
    /** A body is held in memory, by the host and by a worker. */
    private const MAX_BODY_MEGABYTES = 32;

    public function __construct(private readonly Wire $wire, private readonly string $peer)
    {
    }

    public function readHead(): string
    {
        return $this->readUntil("\r\n\r\n");
    }

    public function readRest(string $head): Request
    {
        $lines = explode("\r\n", ltrim($head, "\r\n"));
        if (!preg_match('~^([^ ]+) ([^ ]+) HTTP/(1\.[01])$~D', array_shift($lines), $start)) {
            throw new BadRequest('The request line is malformed.', 400);
        }
        $headers = [];
        foreach ($lines as $line) {
            if (!preg_match('/^([^: \t]+):(.*)$/D', $line, $header)) {
                throw new BadRequest('A header is malformed.', 400);
            }
            $headers[strtolower($header[1])][] = trim($header[2], " \t");
        }
        if (strtolower($headers['expect'][0] ?? '') === '100-continue') {
            $this->wire->write("HTTP/1.1 100 Continue\r\n\r\n");
        }
        $body = isset($headers['transfer-encoding'])
            ? $this->readChunks()
            : $this->readSized(implode(',', $headers['content-length'] ?? ['0']));
        return new Request($start[1], $start[2], $start[3], $headers, $body, $this->peer);
    }

    private function readSized(string $length): string
    {
        if (!preg_match('/^\d{1,15}$/D', $length)) {
            throw new BadRequest('The Content-Length is malformed.', 400);
        }
        $this->checkSize((int) $length);
        return $this->wire->read((int) $length);
    }

    private function readChunks(): string
    {
        $body = '';
        while (($size = $this->readChunkSize()) > 0) {
            $this->checkSize(strlen($body) + $size);
            $body .= $this->wire->read($size);
            if ($this->wire->read(2) !== "\r\n") {
                throw new BadRequest('A chunk is longer than it says.', 400);
            }
        }
        // Trailers are dropped.
        while ($this->readUntil("\r\n") !== '') {
            continue;
        }
        return $body;
    }

    private function readChunkSize(): int
    {
        return preg_match('/^([\da-f]{1,12})(;|$)/i', $this->readUntil("\r\n"), $size)
            ? hexdec($size[1])
            : throw new BadRequest('The size of a chunk is malformed.', 400);
    }

    private function checkSize(int $bytes): void
    {
        if ($bytes > self::MAX_BODY_MEGABYTES * 1024 * 1024) {
            throw new BadRequest('The request body is larger than ' . self::MAX_BODY_MEGABYTES . ' MB.', 413);
        }
    }

    private function readUntil(string $delimiter): string
    {
        try {
            return $this->wire->readUntil($delimiter, self::MAX_HEAD_BYTES);
        } catch (LengthException) {
            throw new BadRequest('The headers are too large.', 431);
        }
    }
}
