<?php

declare(strict_types=1);

namespace Tenantry\Log;

use Closure;

/** The host's stdout or stderr, marked as src/workloads/call-tags.ts describes. Text of no known call has the id ''. */
final class TaggedStream
{
    private const SEPARATOR = "\x1f";
    private const CUT_CHARACTER = '/([\xc0-\xff]|[\xe0-\xff][\x80-\xbf]|[\xf0-\xff][\x80-\xbf]{2})\z/';

    /** Whose line the stream is in the middle of. */
    private ?string $open = null;
    /** @var array<string, true> by request id */
    private array $setAside = [];

    /**
     * @param resource $stream
     * @param ?Closure(string): string $edit
     */
    public function __construct(private $stream, private readonly ?Closure $edit = null)
    {
    }

    public function write(string $requestId, string $text): void
    {
        $text = $this->edit ? ($this->edit)($text) : $text;
        $start = $this->open === $requestId ? '' : $this->leaveLine() . $this->enterLine($requestId);
        $this->open = str_ends_with($text, "\n") ? null : $requestId;
        $text = str_replace(self::SEPARATOR, '^_', $text);
        if ($requestId !== '') {
            $text = preg_replace('/\n(?!\z)/', "\n" . self::SEPARATOR . "[$requestId] ", $text);
        }
        @fwrite($this->stream, $start . $text . (preg_match(self::CUT_CHARACTER, $text) ? '' : $this->leaveLine()));
    }

    public function finishLine(string $requestId): void
    {
        if ($requestId !== '' && ($this->open === $requestId || isset($this->setAside[$requestId]))) {
            $this->write($requestId, "\n");
        }
    }

    private function leaveLine(): string
    {
        if ($this->open === null) {
            return '';
        }
        $this->setAside[$this->open] = true;
        $this->open = null;
        return self::SEPARATOR . "\n";
    }

    private function enterLine(string $requestId): string
    {
        $kind = isset($this->setAside[$requestId]) ? '+' : ' ';
        unset($this->setAside[$requestId]);
        return $requestId === '' && $kind === ' ' ? '' : self::SEPARATOR . "[$requestId]$kind";
    }
}
