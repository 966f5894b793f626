<?php

declare(strict_types=1);

namespace Tenantry\Worker;

// A worker for one run of a script. The script runs here, so that its variables are global.

require __DIR__ . '/../autoload.php';
require __DIR__ . '/web-functions.php';

require ScriptWorker::awaitCall();
