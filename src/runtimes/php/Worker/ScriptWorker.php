<?php

declare(strict_types=1);

namespace Tenantry\Worker;

use InvalidArgumentException;
use Tenantry\Disconnected;
use Tenantry\Http\Response;
use Tenantry\Wire;
use Tenantry\WorkerProcess;

/** Makes the command line look like a web server to one script. The host takes stdout as the body. */
final class ScriptWorker
{
    public static ?self $running = null;

    private function __construct(private readonly Wire $host)
    {
    }

    /** Returns the script to run, once its request has come. */
    public static function awaitCall(): string
    {
        $host = WorkerProcess::connectToHost();
        try {
            [$entrypoint, $request] = [$host->receive(), $host->receive()];
        } catch (Disconnected) {
            exit;
        }
        (new RequestVariables($request))->setSuperglobals();
        $_SERVER['SCRIPT_FILENAME'] = $entrypoint->file;
        $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/' . basename($entrypoint->file);
        Head::$headers = [['Content-Type', 'text/html; charset=UTF-8']];
        chdir(dirname($entrypoint->file));
        $entrypoint->putFirstOnIncludePath();
        PhpStreams::install($request->body);
        self::$running = new self($host);
        // The first shutdown function runs however the script ends.
        register_shutdown_function(self::$running->endSoon(...));
        return $entrypoint->file;
    }

    /** From now on the host passes the output on as it comes. */
    public function beginStream(): void
    {
        if (!Head::$isSent) {
            $this->host->send(new Response(Head::$status, Head::$headers, isPart: true));
            Head::$isSent = true;
        }
    }

    public function end(?string $fatal): void
    {
        try {
            $this->host->send($fatal ? Response::failure($fatal) : new Response(Head::$status, Head::$headers));
        } catch (InvalidArgumentException $error) {
            $this->host->send(Response::failure($error->getMessage()));
        }
        RequestVariables::removeUploads();
    }

    /** The script's own shutdown functions may still set headers, or exit. Only a destructor is sure to follow them. */
    private function endSoon(): void
    {
        static $ending;
        $ending = new class (FatalError::describe()) {
            public function __construct(private readonly ?string $fatal)
            {
            }

            public function __destruct()
            {
                ScriptWorker::$running->end($this->fatal);
            }
        };
    }
}
