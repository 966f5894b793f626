<?php

declare(strict_types=1);

namespace Tenantry\Worker;

use Psr\Log\LoggerInterface;
use ReflectionFunction;
use Tenantry\Disconnected;
use Tenantry\Entrypoint;
use Tenantry\Http\Request;
use Tenantry\Http\Response;
use Tenantry\Log\Logger;
use Tenantry\Psr7;
use Tenantry\Wire;
use Tenantry\WorkerProcess;
use Throwable;

/** Tells the host whether the function loaded, and then calls it for each request that the host sends. */
final class FunctionWorker
{
    public readonly Entrypoint $entrypoint;
    private readonly Wire $host;
    private bool $loading = true;

    public function __construct()
    {
        $this->host = WorkerProcess::connectToHost();
        $this->entrypoint = $this->host->receive();
        $this->entrypoint->putFirstOnIncludePath();
        register_shutdown_function(function (): void {
            if ($this->loading) {
                $this->host->send(FatalError::describe() ?? 'The code called exit while it was loading.');
            }
        });
    }

    public function serve(): void
    {
        $this->loading = false;
        if ($problem = $this->whyNotCallable()) {
            $this->host->send($problem);
            return;
        }
        try {
            $this->host->send(null);
            while (true) {
                $this->host->send($this->call($this->host->receive()));
            }
        } catch (Disconnected) {
            // The host has ended.
        }
    }

    private function whyNotCallable(): ?string
    {
        $name = $this->entrypoint->function;
        if (!is_callable($name)) {
            return "{$this->entrypoint->file} declares no function \"$name\".";
        }
        $needed = (new ReflectionFunction($name(...)))->getNumberOfRequiredParameters();
        return $needed > 1 ? "\"$name\" needs $needed arguments. A handler takes none, or one." : null;
    }

    /** Sends the parts of a stream itself, and returns the last. */
    private function call(Request $request): Response
    {
        try {
            [Head::$status, Head::$headers] = [200, []];
            $variables = new RequestVariables($request);
            $variables->setSuperglobals();
            $given = new Psr7\Response();
            $returned = ($this->entrypoint->function)([
                'request' => new Psr7\ServerRequest($request, $variables),
                'response' => $given,
                'logger' => new class extends Logger implements LoggerInterface {
                },
            ]);
            return Result::toResponse($returned, $given, $this->host->send(...));
        } catch (Throwable $error) {
            return Response::failure((string) $error);
        } finally {
            RequestVariables::removeUploads();
        }
    }
}
