<?php

declare(strict_types=1);

namespace Tenantry\Log;

use Tenantry\Loop;

/**
 * Passes a worker's stdout or stderr on as it comes, tagged with the call that the worker has. The worker
 * cannot do that itself, since PHP writes errors and `error_log` straight to the descriptor.
 */
final class Relay
{
    /** As much as a pipe holds, so that one read leaves nothing that was written before it. */
    private const PIECE_BYTES = 64 * 1024;

    private string $requestId = '';

    /** @param resource $pipe */
    public function __construct(private readonly Loop $loop, private $pipe, private readonly TaggedStream $log)
    {
        stream_set_blocking($pipe, false);
        stream_set_read_buffer($pipe, 0);
        $loop->watch($pipe, $this->pass(...));
    }

    /** What has been written so far still belongs to the call before, or to none. */
    public function switchTo(string $requestId): void
    {
        $this->pass();
        $this->log->finishLine($this->requestId);
        $this->requestId = $requestId;
    }

    public function end(): void
    {
        $this->switchTo('');
        $this->loop->unwatch($this->pipe);
    }

    private function pass(): void
    {
        $text = (string) @fread($this->pipe, self::PIECE_BYTES);
        if ($text !== '') {
            $this->log->write($this->requestId, $text);
        } elseif (feof($this->pipe)) {
            $this->loop->unwatch($this->pipe);
        }
    }
}
