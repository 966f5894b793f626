<?php

declare(strict_types=1);

namespace Tenantry\Http;

use Tenantry\Disconnected;
use Tenantry\Wire;

/** Writes the answer to one request: whole, or in parts, of which the first gives the head. */
final class ResponseWriter
{
    private const FRAMING_HEADERS = ['connection', 'content-length', 'transfer-encoding'];

    private bool $started = false;

    public function __construct(private readonly Wire $wire, private readonly bool $headOnly)
    {
    }

    /** @throws Disconnected once nothing more is wanted, or to keep half a body from passing as whole */
    public function write(Response $response, bool $keepAlive = true): void
    {
        $hasBody = !$this->headOnly && !in_array($response->status, [204, 304], true);
        $isChunked = $this->started || $response->isPart;
        $head = $this->started ? '' : $this->head($response, $keepAlive && ($hasBody || !$isChunked));
        if ($this->started && $response->isFailure) {
            throw new Disconnected();
        }
        $this->started = true;
        if (!$isChunked) {
            $this->wire->write($head, $hasBody ? $response->body : '');
        } elseif ($hasBody) {
            $chunk = $response->body === '' ? [] : [dechex(strlen($response->body)) . "\r\n", $response->body, "\r\n"];
            $this->wire->write($head, ...$chunk, ...($response->isPart ? [] : ["0\r\n\r\n"]));
        } else {
            $this->wire->write($head);
            throw new Disconnected();
        }
    }

    private function head(Response $response, bool $keepAlive): string
    {
        $head = "HTTP/1.1 $response->status \r\nConnection: " . ($keepAlive ? 'keep-alive' : 'close') . "\r\n";
        $length = strlen($response->body);
        foreach ($response->headers as [$name, $value]) {
            if (!in_array(strtolower($name), self::FRAMING_HEADERS, true)) {
                $head .= "$name: $value\r\n";
            } elseif ($this->headOnly && $length === 0 && strtolower($name) === 'content-length') {
                // Code that knows HEAD gives no body, and the length of the one that GET has.
                $length = max(0, (int) $value);
            }
        }
        return $head . match (true) {
            in_array($response->status, [204, 304], true) => "\r\n",
            $response->isPart => "Transfer-Encoding: chunked\r\n\r\n",
            default => "Content-Length: $length\r\n\r\n",
        };
    }
}
