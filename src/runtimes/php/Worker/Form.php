<?php

declare(strict_types=1);

namespace Tenantry\Worker;

use Closure;

/** The fields and files of a form. The files are written to temporary ones, as PHP does. */
final class Form
{
    /** @param list<array{field: string, name: string, type: string, tmp_name: string, error: int, size: int}> $uploads */
    private function __construct(public readonly array $fields, public readonly array $uploads = [])
    {
    }

    public static function parse(string $contentType, string $body): ?self
    {
        if (stripos($contentType, 'application/x-www-form-urlencoded') === 0) {
            parse_str($body, $fields);
            return new self($fields);
        }
        return preg_match('~^multipart/form-data\b.*\bboundary="?([^";]+)~i', $contentType, $match)
            ? self::parseMultipart($match[1], $body)
            : null;
    }

    /** The uploads, each as `$convert` makes it, nested by field names such as `photos[]`. */
    public function files(Closure $convert): array
    {
        return self::nest(array_map(fn (array $upload) => [$upload['field'], $convert($upload)], $this->uploads));
    }

    /** The shape of $_FILES, which has the property before any nesting. */
    public function filesByProperty(): array
    {
        $files = [];
        foreach (['name', 'type', 'tmp_name', 'error', 'size'] as $property) {
            foreach ($this->files(fn (array $upload) => $upload[$property]) as $field => $value) {
                $files[$field][$property] = $value;
            }
        }
        return $files;
    }

    private static function parseMultipart(string $boundary, string $body): self
    {
        [$fields, $uploads] = [[], []];
        foreach (array_slice(explode("\r\n--$boundary", "\r\n$body"), 1, -1) as $part) {
            [$head, $content] = explode("\r\n\r\n", $part, 2) + ['', ''];
            $field = self::parameter($head, 'name');
            $fileName = self::parameter($head, 'filename');
            if ($field !== null && $fileName === null) {
                $fields[] = [$field, $content];
            } elseif ($field !== null && $fileName !== '' && count($uploads) < (int) ini_get('max_file_uploads')) {
                $file = tempnam(sys_get_temp_dir(), 'upload');
                $uploads[] = [
                    'field' => $field,
                    'name' => basename($fileName),
                    'type' => preg_match('/^content-type: *([^\r]*)/im', $head, $type) ? $type[1] : '',
                    'tmp_name' => $file,
                    'error' => file_put_contents($file, $content) === false ? UPLOAD_ERR_CANT_WRITE : UPLOAD_ERR_OK,
                    'size' => strlen($content),
                ];
            }
        }
        return new self(self::nest($fields), $uploads);
    }

    private static function parameter(string $head, string $name): ?string
    {
        return preg_match("/; *$name=(?|\"([^\"]*)\"|([^;\\r]*))/i", $head, $match) ? $match[1] : null;
    }

    /**
     * Has parse_str apply PHP's rules for names, with each value's position standing in for it.
     *
     * @param list<array{string, mixed}> $pairs
     */
    private static function nest(array $pairs): array
    {
        $query = array_map(fn (array $pair, int $at) => urlencode($pair[0]) . "=$at", $pairs, array_keys($pairs));
        parse_str(implode('&', $query), $nested);
        array_walk_recursive($nested, fn (mixed &$value) => $value = $pairs[$value][1]);
        return $nested;
    }
}
