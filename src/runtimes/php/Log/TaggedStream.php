<?php

declare(strict_types=1);

namespace Tenantry\Log;

/** The host's stdout or stderr, marked as src/workloads/call-tags.ts describes. Text of no known call has the id ''. */
final class TaggedStream
{
    private const SEPARATOR = "\x1f";

    /** Whose line the stream is in the middle of. */
    private ?string $open = null;
    /** @var array<string, true> by request id */
    private array $setAside = [];

    /** @param resource $stream */
    public function __construct(private $stream)
    {
    }

    public function write(string $requestId, string $text): void
    {
        $start = $this->open === $requestId ? '' : $this->leaveLine() . $this->enterLine($requestId);
        $this->open = str_ends_with($text, "\n") ? null : $requestId;
        $text = str_replace(self::SEPARATOR, '^_', $text);
        if ($requestId !== '') {
            $text = preg_replace('/\n(?!\z)/', "\n" . self::SEPARATOR . "[$requestId] ", $text);
        }
        @fwrite($this->stream, $start . $text);
    }

    public function finishLine(string $requestId): void
    {
        if ($requestId !== '' && ($this->open === $requestId || isset($this->setAside[$requestId]))) {
            $this->write($requestId, "\n");
        }
    }

    private function leaveLine(): string
    {
        if ($this->open === null || $this->open === '') {
            return $this->open === null ? '' : "\n";
        }
        $this->setAside[$this->open] = true;
        return self::SEPARATOR . "\n";
    }

    private function enterLine(string $requestId): string
    {
        $kind = isset($this->setAside[$requestId]) ? '+' : ' ';
        unset($this->setAside[$requestId]);
        return $requestId === '' ? '' : self::SEPARATOR . "[$requestId]$kind";
    }
}
