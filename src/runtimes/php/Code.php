<?php

declare(strict_types=1);

namespace Tenantry;

use FilesystemIterator;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

/** A function's files: a directory, or a single script with any name. */
final class Code
{
    private const BYTE_ORDER_MARK = "\u{FEFF}";
    /** Inline code has no name of its own, and that of the file which holds it would mean nothing to its author. */
    private const INLINE_NAME = 'index.php';

    private function __construct(public readonly string $path)
    {
    }

    /** PHP prints a byte order mark, and refuses a namespace after one. Code with any runs from a clean copy. */
    public static function open(string $path): self
    {
        $code = new self(realpath($path) ?: throw new LoadError(
            "The function's code (" . basename($path) . ') is missing.'
        ));
        foreach ($code->entries() as $entry) {
            if (!str_starts_with($entry, "$code->path/vendor/") && $code->hasMark($entry)) {
                return $code->copyWithoutMarks();
            }
        }
        return $code;
    }

    public function isSingleFile(): bool
    {
        return is_file($this->path);
    }

    public function directory(): string
    {
        return $this->isSingleFile() ? dirname($this->path) : $this->path;
    }

    public function withRelativePaths(string $text): string
    {
        $named = $this->isSingleFile() ? str_replace($this->path, self::INLINE_NAME, $text) : $text;
        $relative = str_replace([$this->directory() . '/', __DIR__ . '/'], '', $named);
        return preg_replace("/ \(include_path='.*?'\)/", '', $relative);
    }

    /** Makes PHP's errors and traces name the files as their author does, and leave out the host's frames. */
    public function withReadableTraces(string $text): string
    {
        $host = preg_quote(__DIR__, '~');
        $own = preg_quote($this->isSingleFile() ? $this->path : "$this->path/", '~');
        $patterns = [
            "~\n#\d+ $host/.*(\n#\d+ \{main\})?~",
            "~,? (called )?in $host/[\w/-]+\.php(:| on line )\d+~",
            "~$own(?=[^:(\n]*(:|\(| on line )\d)~",
        ];
        return preg_replace($patterns, ['', '', $this->isSingleFile() ? self::INLINE_NAME : ''], $text) ?? $text;
    }

    /** @return iterable<string> every path, with directories before their contents */
    private function entries(): iterable
    {
        yield $this->path;
        if (!$this->isSingleFile()) {
            $flags = FilesystemIterator::SKIP_DOTS | FilesystemIterator::CURRENT_AS_PATHNAME;
            $tree = new RecursiveDirectoryIterator($this->path, $flags);
            yield from new RecursiveIteratorIterator($tree, RecursiveIteratorIterator::SELF_FIRST);
        }
    }

    private function hasMark(string $entry): bool
    {
        return ($entry === $this->path || preg_match('/\.(php|phtml|inc)$/i', $entry))
            && is_file($entry)
            && file_get_contents($entry, length: strlen(self::BYTE_ORDER_MARK)) === self::BYTE_ORDER_MARK;
    }

    private function copyWithoutMarks(): self
    {
        $folder = realpath(sys_get_temp_dir()) . '/php-' . bin2hex(random_bytes(6));
        @mkdir($folder, 0700) || throw new LoadError('The code has a byte order mark, and no room for a clean copy.');
        $root = "$folder/" . basename($this->path);
        foreach ($this->entries() as $entry) {
            $copy = $root . substr($entry, strlen($this->path));
            match (true) {
                is_link($entry) => symlink(readlink($entry), $copy),
                is_dir($entry) => mkdir($copy),
                $this->hasMark($entry) => file_put_contents(
                    $copy,
                    file_get_contents($entry, offset: strlen(self::BYTE_ORDER_MARK)),
                ),
                default => copy($entry, $copy) && chmod($copy, fileperms($entry)),
            };
        }
        return new self($root);
    }
}
