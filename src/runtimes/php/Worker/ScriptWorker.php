<?php

declare(strict_types=1);

namespace Tenantry\Worker;

use InvalidArgumentException;
use Tenantry\Disconnected;
use Tenantry\Http\Response;
use Tenantry\WorkerProcess;

/** Makes the command line look like a web server to one script. The host takes stdout as the body. */
final class ScriptWorker
{
    /** @var list<string> the temporary files of the request's uploads */
    public static array $uploads = [];

    /** Returns the script to run, once its request has come. */
    public static function awaitCall(): string
    {
        $host = WorkerProcess::connectToHost();
        try {
            [$entrypoint, $request] = [$host->receive(), $host->receive()];
        } catch (Disconnected) {
            exit;
        }
        $variables = new RequestVariables($request);
        $variables->setSuperglobals();
        $_SERVER['SCRIPT_FILENAME'] = $entrypoint->file;
        $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/' . basename($entrypoint->file);
        self::$uploads = array_column($variables->form?->uploads ?? [], 'tmp_name');
        chdir(dirname($entrypoint->file));
        PhpStreams::install($request->body);
        // The first shutdown function runs however the script ends.
        register_shutdown_function(static function () use ($host, $variables): void {
            $host->send(self::outcome());
            $variables->removeUploads();
        });
        return $entrypoint->file;
    }

    private static function outcome(): Response
    {
        try {
            $fatal = FatalError::describe();
            return $fatal ? Response::failure($fatal) : new Response(ScriptHead::$status, ScriptHead::$headers);
        } catch (InvalidArgumentException $error) {
            return Response::failure($error->getMessage());
        }
    }
}
