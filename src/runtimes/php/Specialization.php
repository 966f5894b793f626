<?php

declare(strict_types=1);

namespace Tenantry;

use Closure;
use Tenantry\Http\Request;
use Tenantry\Http\Response;
use Throwable;

/**
 * Fission's specialize protocol. A host gets one attempt, since even a failed load may have run code whose
 * traces the next function must not meet.
 */
final class Specialization
{
    private const V1_PATH = '/specialize';
    private const V2_PATH = '/v2/specialize';
    private const V1_CODE_PATH = '/userfunc/user';

    private ?WorkerPool $pool = null;
    private bool $attempted = false;
    private bool $failed = false;

    /** @param bool $loopbackOnly on TCP, only the fetcher beside the host may choose its code */
    public function __construct(private readonly Loop $loop, private readonly bool $loopbackOnly)
    {
    }

    /** @param Closure(Response): void $sendPart */
    public function answer(Request $request, Closure $sendPart): Response
    {
        $path = $request->path();
        return match (true) {
            $request->method === 'POST' && in_array($path, [self::V1_PATH, self::V2_PATH], true)
                => $this->specialize($request),
            $this->pool !== null => $this->pool->call($request, $sendPart),
            $this->failed => Response::text(500, 'The function failed to load.'),
            $path === '/healthz' => Response::text(200, 'ok'),
            default => Response::text(500, 'This host has no function loaded yet.'),
        };
    }

    public function endWorkers(): void
    {
        $this->pool?->end();
    }

    private function specialize(Request $request): Response
    {
        if ($this->attempted) {
            return Response::text(400, 'This host has already been specialized.');
        }
        if ($this->loopbackOnly && !preg_match('/^(::1$|(::ffff:)?127\.)/', $request->peer)) {
            return Response::text(403, 'Only a loopback peer may specialize this host.');
        }
        $target = $request->path() === self::V1_PATH
            ? ['filepath' => self::V1_CODE_PATH]
            : json_decode($request->body, true);
        [$codePath, $entrypoint] = [$target['filepath'] ?? '', $target['functionName'] ?? ''];
        if (!is_string($codePath) || $codePath === '' || !is_string($entrypoint)) {
            return Response::text(400, 'Expected JSON with a filepath and, optionally, a functionName.');
        }
        $this->attempted = true;
        foreach ($target['variables'] ?? [] as $name => $value) {
            putenv("$name=$value");
        }
        return $this->load($codePath, $entrypoint, $target['style'] ?? null);
    }

    private function load(string $codePath, string $entrypoint, mixed $style): Response
    {
        $code = null;
        try {
            if ($style !== null) {
                throw new LoadError('PHP has no style ' . json_encode($style) . '. Use --style fission.');
            }
            $code = Code::open($codePath);
            $resolved = Entrypoint::resolve($code, $entrypoint);
            if ($resolved->function === null) {
                $resolved->putFirstOnIncludePath();
                ScriptCheck::run($resolved->file);
            }
            $this->pool = new WorkerPool($this->loop, $code, $resolved);
            return new Response(202);
        } catch (Throwable $error) {
            $this->failed = true;
            $message = $code?->withRelativePaths($error->getMessage()) ?? $error->getMessage();
            error_log("The function failed to load: $message");
            return Response::text(500, $message);
        }
    }
}
