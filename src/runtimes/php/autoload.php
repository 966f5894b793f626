<?php

declare(strict_types=1);

namespace Tenantry;

spl_autoload_register(static function (string $class): void {
    $file = __DIR__ . strtr(substr($class, strlen(__NAMESPACE__)), '\\', '/') . '.php';
    if (str_starts_with($class, __NAMESPACE__ . '\\') && is_file($file)) {
        require $file;
    }
});
