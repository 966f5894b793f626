<?php

declare(strict_types=1);

namespace Tenantry\Worker;

// A worker for one run of a script. The script runs here, so that its variables are global.

require __DIR__ . '/../autoload.php';
require __DIR__ . '/ScriptWorker.php';
require __DIR__ . '/web-functions.php';

// Fission gives scripts this variable.
$logger = new \Tenantry\Log\Logger();
require ScriptWorker::awaitCall();
