<?php

declare(strict_types=1);

namespace Tenantry\Log;

use BadMethodCallException;
use Stringable;

/** A PSR-3 logger that writes to stderr. It names no interface, since a script may bring any version of that. */
class Logger
{
    private const LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

    /** Each level is a method. */
    public function __call(string $level, array $arguments): void
    {
        in_array($level, self::LEVELS, true) || throw new BadMethodCallException("The logger has no $level().");
        $this->log($level, ...$arguments);
    }

    /** Context that the message has no `{placeholder}` for follows it as JSON. */
    public function log(mixed $level, string|Stringable $message, array $context = []): void
    {
        [$placeholders, $rest] = [[], []];
        foreach ($context as $key => $value) {
            $value = $value instanceof Stringable ? (string) $value : $value;
            if (str_contains((string) $message, '{' . $key . '}')) {
                $placeholders['{' . $key . '}'] = is_string($value) ? $value : self::json($value);
            } else {
                $rest[$key] = $value;
            }
        }
        $text = strtr((string) $message, $placeholders) . ($rest ? ' ' . self::json($rest) : '');
        fwrite(STDERR, strtoupper((string) $level) . ": $text\n");
    }

    private static function json(mixed $value): string
    {
        return json_encode($value, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PARTIAL_OUTPUT_ON_ERROR);
    }
}
