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
    /** @var array<int, resource> by their ids, negated so that none is a fiber's */
    private array $watched = [];
    /** @var array<int, Closure> */
    private array $watchers = [];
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

    /**
     * Calls back whenever the stream is readable, with no fiber, until `unwatch`.
     *
     * @param resource $stream
     */
    public function watch($stream, Closure $onReadable): void
    {
        $this->watched[-get_resource_id($stream)] = $stream;
        $this->watchers[-get_resource_id($stream)] = $onReadable;
    }

    /** @param resource $stream */
    public function unwatch($stream): void
    {
        unset($this->watched[-get_resource_id($stream)], $this->watchers[-get_resource_id($stream)]);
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
            if (!$this->readers && !$this->writers) {
                return;
            }
            [$readable, $writable, $none] = [$this->watched + $this->readers, $this->writers, null];
            if (@stream_select($readable, $writable, $none, self::LONGEST_WAIT_SECONDS) === false) {
                // Without pcntl, an interrupted wait is all that a container's first process sees of SIGTERM.
                $this->terminating = true;
                $readable = $writable = [];
            }
            if ($this->terminating) {
                ($this->terminate)();
            }
            $watchers = array_intersect_key($this->watchers, $readable);
            foreach ($watchers as $onReadable) {
                $onReadable();
            }
            foreach (array_keys(array_diff_key($readable, $watchers) + $writable) as $id) {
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
