<?php

declare(strict_types=1);

namespace Tenantry\Http;

use Closure;
use RuntimeException;
use Tenantry\Disconnected;
use Tenantry\Loop;
use Tenantry\Wire;

/**
 * An HTTP/1.1 server with no timeouts: the gateway owns every deadline.
 * Workers inherit its sockets, so it shuts them down, which closing alone would not do.
 */
final class Server
{
    /** With the workers' pipes, this stays below the 1024 descriptors that stream_select can watch. */
    private const MAX_CONNECTIONS = 900;

    /** @var resource */
    private $listener;
    private int $connections = 0;
    private int $callsInFlight = 0;
    private bool $draining = false;

    /**
     * @param list<string> $addresses the first that can be listened on is used
     * @param Closure(Request, Closure(Response): void): Response $answer which may send parts before the last
     */
    public function __construct(private readonly Loop $loop, array $addresses, private readonly Closure $answer)
    {
        $context = stream_context_create(['socket' => ['tcp_nodelay' => true, 'backlog' => 511]]);
        foreach ($addresses as $address) {
            $this->listener = $this->listener ?: @stream_socket_server($address, $code, $reason, context: $context);
        }
        if (!$this->listener) {
            throw new RuntimeException("Cannot listen on $address: $reason");
        }
        $loop->start($this->accept(...));
    }

    public function drain(): void
    {
        $this->draining = true;
        @stream_socket_shutdown($this->listener, STREAM_SHUT_RDWR);
    }

    public function isDrained(): bool
    {
        return $this->draining && $this->callsInFlight === 0;
    }

    private function accept(): void
    {
        while (!$this->draining) {
            $this->loop->awaitCondition(fn (): bool => $this->connections < self::MAX_CONNECTIONS);
            $this->loop->awaitReadable($this->listener);
            if ($socket = @stream_socket_accept($this->listener, 0, $peer)) {
                $address = trim(preg_replace('/:\d+$/', '', $peer ?? ''), '[]');
                $this->loop->start(fn () => $this->serve($socket, $address));
            }
        }
    }

    /** @param resource $socket */
    private function serve($socket, string $peer): void
    {
        $this->connections++;
        $wire = new Wire($socket, $this->loop);
        $reader = new RequestReader($wire, $peer);
        try {
            try {
                while ($this->serveCall($reader, $wire)) {
                    continue;
                }
            } catch (BadRequest $error) {
                $refusal = Response::text($error->getCode(), $error->getMessage());
                (new ResponseWriter($wire, headOnly: false))->write($refusal, keepAlive: false);
                // Closing on a caller that is still sending would lose it the answer.
                $wire->endWriting();
                while (true) {
                    $wire->read(64 * 1024);
                }
            }
        } catch (Disconnected) {
            // The caller has left, and there is nobody to tell.
        }
        @stream_socket_shutdown($socket, STREAM_SHUT_RDWR);
        fclose($socket);
        $this->connections--;
    }

    /** Returns whether the connection stays open. */
    private function serveCall(RequestReader $reader, Wire $wire): bool
    {
        $head = $reader->readHead();
        $this->callsInFlight++;
        try {
            $request = $reader->readRest($head);
            $writer = new ResponseWriter($wire, headOnly: $request->method === 'HEAD');
            $response = ($this->answer)($request, $writer->write(...));
            $keepAlive = $request->keepsAlive() && !$this->draining;
            $writer->write($response, $keepAlive);
            return $keepAlive;
        } finally {
            $this->callsInFlight--;
        }
    }
}
