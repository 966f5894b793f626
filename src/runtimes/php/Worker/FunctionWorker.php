<?php

declare(strict_types=1);

namespace Tenantry\Worker;

use ReflectionFunction;
use Tenantry\Disconnected;
use Tenantry\Entrypoint;
use Tenantry\Http\Request;
use Tenantry\Http\Response;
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

    private function call(Request $request): Response
    {
        try {
            $variables = new RequestVariables($request);
            $variables->setSuperglobals();
            $given = new Psr7\Response();
            $returned = ($this->entrypoint->function)([
                'request' => new Psr7\ServerRequest($request, $variables),
                'response' => $given,
                'logger' => new Psr7\Logger(),
            ]);
            return self::flatten(is_object($returned) && method_exists($returned, 'getHeaders') ? $returned : $given);
        } catch (Throwable $error) {
            return Response::failure((string) $error);
        } finally {
            ($variables ?? null)?->removeUploads();
        }
    }

    /** Takes a PSR-7 response of any library. */
    private static function flatten(object $response): Response
    {
        $headers = [];
        foreach ($response->getHeaders() as $name => $values) {
            foreach ($values as $value) {
                $headers[] = [(string) $name, $value];
            }
        }
        return new Response($response->getStatusCode(), $headers, (string) $response->getBody());
    }
}
