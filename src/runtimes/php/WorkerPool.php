<?php

declare(strict_types=1);

namespace Tenantry;

use Closure;
use Tenantry\Http\Request;
use Tenantry\Http\Response;
use Tenantry\Log\TaggedStream;

/** Gives each call a worker to itself, starting workers as calls overlap. */
final class WorkerPool
{
    /** Further calls wait. */
    private const MAX_WORKERS = 8;
    private const FATAL_ERROR_STATUS = 255;

    /** @var list<WorkerProcess> */
    private array $idle;
    private int $busy = 0;
    private readonly TaggedStream $stdout;
    private readonly TaggedStream $stderr;

    /** @throws LoadError */
    public function __construct(private readonly Loop $loop, Code $code, private readonly Entrypoint $entrypoint)
    {
        $this->stdout = new TaggedStream(STDOUT);
        $this->stderr = new TaggedStream(STDERR, $code->withReadableTraces(...));
        $this->idle = [$this->startWorker()];
    }

    /**
     * @param Closure(Response): void $sendPart
     * @throws Disconnected if the worker dies, or the caller leaves a stream
     */
    public function call(Request $request, Closure $sendPart): Response
    {
        // The busy workers may all be waiting for this very call. With one more for each level, the deepest can end.
        $depth = (int) strtok($request->header('x-fission-call'), '-');
        $this->loop->awaitCondition(fn (): bool => $this->busy < self::MAX_WORKERS + $depth);
        $this->busy++;
        $worker = null;
        $log = fn (string $line) => $this->stderr->write($request->id(), "$line\n");
        try {
            $worker = array_pop($this->idle) ?? $this->startWorker();
            if ($this->isScript()) {
                // Only a new process forgets what a script declares. Started now, it is ready for the next call.
                $this->idle[] = $this->startWorker();
            }
            $response = $worker->call($request, $sendPart);
            $this->isScript() ? $this->loop->start($worker->end(...)) : $this->idle[] = $worker;
            return $response;
        } catch (LoadError $error) {
            return Response::failure($error->getMessage(), $log);
        } catch (Disconnected $gone) {
            $status = $worker?->end();
            if ($worker?->isAbandoned) {
                throw $gone;
            }
            $how = $worker ? "ended with status $status before it answered" : 'could not be started';
            $failure = Response::failure("its process $how.", $log);
            // A crash cuts the connection, as it does in any other language, and the gateway answers 502.
            return $status === self::FATAL_ERROR_STATUS ? $failure : throw $gone;
        } finally {
            $this->busy--;
        }
    }

    /** Runs the loop until the idle workers have run their shutdown functions, side by side, and gone. */
    public function end(): void
    {
        $workers = array_splice($this->idle, 0);
        $left = count($workers);
        foreach ($workers as $worker) {
            $this->loop->start(function () use ($worker, &$left): void {
                $worker->end();
                $left--;
            });
        }
        $this->loop->runUntil(function () use (&$left): bool {
            return $left === 0;
        });
    }

    private function startWorker(): WorkerProcess
    {
        $worker = new WorkerProcess($this->loop, $this->entrypoint, $this->stdout, $this->stderr);
        if (!$this->isScript()) {
            $worker->awaitLoad();
        }
        return $worker;
    }

    private function isScript(): bool
    {
        return $this->entrypoint->function === null;
    }
}
