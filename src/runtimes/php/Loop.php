<?php

declare(strict_types=1);

namespace Tenantry;

use Closure;
use Fiber;

/** Runs tasks side by side, each in a fiber that pauses while it waits. */
final class Loop
{
    /** A signal that arrives just before a wait does not interrupt it, so no wait is endless. */
    private const LONGEST_WAIT_SECONDS = 1;

    /** @var array<int, Fiber> */
    private array $fibers = [];
    /** @var array<int, resource> */
    private array $readers = [];
    /** @var array<int, resource> */
    private array $writers = [];
    /** @var array<int, Closure(): bool> */
    private array $conditions = [];
    private ?Closure $terminate = null;
    private bool $terminating = false;

    public function start(Closure $task): void
    {
        (new Fiber($task))->start();
    }

    /** @param resource $stream */
    public function awaitReadable($stream): void
    {
        $this->pause($this->readers, $stream);
    }

    /** @param resource $stream */
    public function awaitWritable($stream): void
    {
        $this->pause($this->writers, $stream);
    }

    public function awaitCondition(Closure $holds): void
    {
        if (!$holds()) {
            $this->pause($this->conditions, $holds);
        }
    }

    /** Calls back on SIGTERM. */
    public function onTerminate(Closure $terminate): void
    {
        $this->terminate = $terminate;
        if (function_exists('pcntl_signal')) {
            pcntl_async_signals(true);
            pcntl_signal(SIGTERM, fn () => $this->terminating = true);
        }
    }

    public function runUntil(Closure $isDone): void
    {
        while (!$isDone()) {
            [$readable, $writable, $none] = [$this->readers, $this->writers, null];
            if (!$readable && !$writable) {
                return;
            }
            if (@stream_select($readable, $writable, $none, self::LONGEST_WAIT_SECONDS) === false) {
                // Without pcntl, an interrupted wait is all that a container's first process sees of SIGTERM.
                $this->terminating = true;
                $readable = $writable = [];
            }
            if ($this->terminating) {
                ($this->terminate)();
            }
            foreach (array_keys($readable + $writable) as $id) {
                $this->fibers[$id]->resume();
            }
            foreach ($this->conditions as $id => $holds) {
                if ($holds()) {
                    $this->fibers[$id]->resume();
                }
            }
        }
    }

    private function pause(array &$waiting, mixed $subject): void
    {
        $id = spl_object_id(Fiber::getCurrent());
        $this->fibers[$id] = Fiber::getCurrent();
        $waiting[$id] = $subject;
        Fiber::suspend();
        unset($this->fibers[$id], $waiting[$id]);
    }
}
