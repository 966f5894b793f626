<?php

declare(strict_types=1);

namespace Tenantry\Worker;

// A worker for the form `file.php::function`. The file is loaded here, so that its variables are global.

require __DIR__ . '/../autoload.php';
require __DIR__ . '/../Psr7/interfaces.php';
require __DIR__ . '/web-functions.php';

$tenantryWorker = new FunctionWorker();
require $tenantryWorker->entrypoint->file;
$tenantryWorker->serve();
