<?php

declare(strict_types=1);

namespace Tenantry;

use LengthException;

/** A buffered socket or pipe. It waits through the loop, or blocks if it has none. */
final class Wire
{
    public const PIECE_BYTES = 256 * 1024;

    private string $buffer = '';

    /** @param resource $stream */
    public function __construct(private $stream, private readonly ?Loop $loop = null)
    {
        stream_set_blocking($stream, $loop === null);
        stream_set_timeout($stream, -1);
        stream_set_read_buffer($stream, 0);
    }

    public function read(int $length): string
    {
        while (strlen($this->buffer) < $length) {
            $this->fill() || throw new Disconnected();
        }
        $bytes = substr($this->buffer, 0, $length);
        $this->buffer = substr($this->buffer, $length);
        return $bytes;
    }

    /** Consumes the delimiter too, and leaves it out. */
    public function readUntil(string $delimiter, int $limit): string
    {
        while (($length = strpos($this->buffer, $delimiter)) === false) {
            if (strlen($this->buffer) > $limit) {
                throw new LengthException();
            }
            $this->fill() || throw new Disconnected();
        }
        return substr($this->read($length + strlen($delimiter)), 0, $length);
    }

    public function readToEnd(): string
    {
        while ($this->fill()) {
            continue;
        }
        return $this->read(strlen($this->buffer));
    }

    /** What has arrived, which may be nothing, or null at the end. */
    public function readSome(): ?string
    {
        return $this->fill() ? $this->read(strlen($this->buffer)) : null;
    }

    /** Small parts leave together, and a large one is not copied. */
    public function write(string ...$parts): void
    {
        $isSmall = array_sum(array_map(strlen(...), $parts)) <= self::PIECE_BYTES;
        array_map($this->writeAll(...), $isSmall ? [implode($parts)] : $parts);
    }

    private function writeAll(string $bytes): void
    {
        for ($offset = 0; $offset < strlen($bytes); $offset += $written) {
            $written = @fwrite($this->stream, substr($bytes, $offset, self::PIECE_BYTES));
            if ($written === false) {
                throw new Disconnected();
            }
            if ($written === 0) {
                $this->loop?->awaitWritable($this->stream);
            }
        }
    }

    /** Tells the far end of a socket that nothing more will come. */
    public function endWriting(): void
    {
        @stream_socket_shutdown($this->stream, STREAM_SHUT_WR);
    }

    /** Messages pass between the host and a worker. A body is taken out and follows, so that it is not copied. */
    public function send(mixed $message): void
    {
        $body = $message->body ?? '';
        if ($body !== '') {
            $message->body = '';
        }
        $bytes = serialize($message);
        $this->write(pack('J2', strlen($bytes), strlen($body)), $bytes, $body);
    }

    public function receive(): mixed
    {
        [1 => $length, 2 => $bodyLength] = unpack('J2', $this->read(16));
        $classes = [Entrypoint::class, Http\Request::class, Http\Response::class];
        $message = unserialize($this->read($length), ['allowed_classes' => $classes]);
        if ($bodyLength > 0) {
            $message->body = $this->read($bodyLength);
        }
        return $message;
    }

    private function fill(): bool
    {
        $this->loop?->awaitReadable($this->stream);
        $bytes = @fread($this->stream, self::PIECE_BYTES);
        $this->buffer .= $bytes;
        return $bytes !== false && ($bytes !== '' || !feof($this->stream));
    }
}
