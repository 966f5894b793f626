<?php

declare(strict_types=1);

namespace Tenantry\Worker;

final class FatalError
{
    private const TYPES = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

    /** At shutdown, the error or uncaught exception that caused it, without the trace that PHP has logged. */
    public static function describe(): ?string
    {
        $error = error_get_last();
        if (!$error || !($error['type'] & self::TYPES)) {
            return null;
        }
        $position = "{$error['file']}:{$error['line']}";
        $summary = explode(" in $position\nStack trace:", $error['message'])[0];
        return substr(explode("\nStack trace:", $summary)[0], 0, 2000) . " ($position)";
    }
}
