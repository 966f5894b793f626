<?php

declare(strict_types=1);

namespace Tenantry\Worker;

/** The status and headers that `header` and its like have set. Static, as those functions are. */
final class Head
{
    public static int $status = 200;
    /** @var list<array{string, string}> */
    public static array $headers = [];
    public static bool $isSent = false;

    public static function set(string $line, bool $replace): void
    {
        if (self::$isSent) {
            error_log("The header \"$line\" is left out, because flush() has already sent the headers.");
            return;
        }
        if (preg_match('~^HTTP/\S+ +(\d{3})~i', $line, $match)) {
            self::$status = (int) $match[1];
            return;
        }
        [$name, $value] = array_map(trim(...), explode(':', $line, 2) + ['', '']);
        if ($replace || strcasecmp($name, 'Content-Type') === 0) {
            self::remove($name);
        }
        self::$headers[] = [$name, $value];
        if (strcasecmp($name, 'Location') === 0 && self::$status !== 201 && intdiv(self::$status, 100) !== 3) {
            self::$status = 302;
        }
    }

    /** Removes every header if no name is given. */
    public static function remove(?string $name): void
    {
        $isKept = fn (array $header): bool => $name !== null && strcasecmp($header[0], $name) !== 0;
        self::$headers = array_values(array_filter(self::$headers, $isKept));
    }

    /** @param array<string, mixed> $options as for setcookie */
    public static function addCookie(string $name, string $value, array $options): void
    {
        $options = array_filter(array_change_key_case($options));
        if ($value === '') {
            [$value, $options['expires']] = ['deleted', 1];
        }
        $line = "Set-Cookie: $name=$value";
        foreach ($options as $option => $setting) {
            $line .= match ($option) {
                'expires' => '; expires=' . gmdate('D, d M Y H:i:s \G\M\T', (int) $setting),
                'secure', 'httponly' => "; $option",
                default => "; $option=$setting",
            };
        }
        self::set($line, replace: false);
    }
}
