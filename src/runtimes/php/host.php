<?php

declare(strict_types=1);

namespace Tenantry;

// The PHP function host: starts empty, is specialized to one function, and then serves it.
// The function runs in worker processes, so no exit or fatal error of its own ends the host.

require __DIR__ . '/autoload.php';

ini_set('display_errors', 'stderr');
ini_set('log_errors', '0');
ini_set('memory_limit', '-1');

$socketPath = getenv('TENANTRY_HOST_SOCKET');
putenv('TENANTRY_HOST_SOCKET');

$loop = new Loop();
$specialization = new Specialization($loop, loopbackOnly: !$socketPath);
// IPv6's wildcard takes IPv4 too, where the machine has both.
$addresses = $socketPath ? ["unix://$socketPath"] : ['tcp://[::]:8888', 'tcp://0.0.0.0:8888'];
$server = new Http\Server($loop, $addresses, $specialization->answer(...));
$loop->onTerminate($server->drain(...));

// Started by hand, the host has nobody waiting for this signal.
if ($socketPath && $readiness = @fopen('php://fd/3', 'w')) {
    @fwrite($readiness, "\n");
    // PHP can close only its own copy of a descriptor.
    @stream_socket_shutdown($readiness, STREAM_SHUT_WR);
    fclose($readiness);
}

$loop->runUntil($server->isDrained(...));
$specialization->endWorkers();
