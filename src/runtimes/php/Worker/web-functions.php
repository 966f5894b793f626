<?php

declare(strict_types=1);

// PHP's functions that need a web server, with their usual signatures, in versions that work without one.

use Tenantry\Worker\Head;
use Tenantry\Worker\RequestVariables;
use Tenantry\Worker\ScriptWorker;

function header(string $header, bool $replace = true, int $response_code = 0): void
{
    Head::set($header, $replace);
    http_response_code($response_code);
}

function header_remove(?string $name = null): void
{
    Head::remove($name);
}

function headers_list(): array
{
    return array_map(fn (array $header): string => implode(': ', $header), Head::$headers);
}

function flush(): void
{
    ScriptWorker::$running?->beginStream();
}

function headers_sent(mixed &$filename = null, mixed &$line = null): bool
{
    return Head::$isSent;
}

function http_response_code(int $response_code = 0): int
{
    $previous = Head::$status;
    Head::$status = $response_code ?: $previous;
    return $previous;
}

function setcookie(string $name, string $value = '', mixed ...$options): bool
{
    return setrawcookie($name, rawurlencode($value), ...$options);
}

function setrawcookie(
    string $name,
    string $value = '',
    array|int $expires_or_options = 0,
    ?string $path = '',
    ?string $domain = '',
    bool|int $secure = false,
    bool|int $httponly = false,
): bool {
    $options = is_array($expires_or_options)
        ? $expires_or_options
        : ['expires' => $expires_or_options] + compact('path', 'domain', 'secure', 'httponly');
    Head::addCookie($name, $value, $options);
    return true;
}

function is_uploaded_file(string $filename): bool
{
    return in_array($filename, RequestVariables::$uploads, true);
}

function move_uploaded_file(string $from, string $to): bool
{
    return is_uploaded_file($from) && rename($from, $to);
}

// A handler's file may declare this one itself, since the command line has none.
if (class_exists(ScriptWorker::class, autoload: false)) {
    function getallheaders(): array
    {
        $headers = [];
        foreach (preg_grep('/^HTTP_/', array_keys($_SERVER)) as $key) {
            $headers[ucwords(strtolower(strtr(substr($key, strlen('HTTP_')), '_', '-')), '-')] = $_SERVER[$key];
        }
        return $headers;
    }
}
