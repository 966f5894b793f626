<?php

declare(strict_types=1);

namespace Tenantry;

use Closure;
use Tenantry\Http\Request;
use Tenantry\Http\Response;
use Tenantry\Log\Relay;
use Tenantry\Log\TaggedStream;

/** The host's end of a worker. A function's worker serves call after call, and a script's only one. */
final class WorkerProcess
{
    private const CHANNEL_DESCRIPTOR = 3;
    /** Errors go to the log, once, whatever php.ini says. Memory is limited for the instance as a whole. */
    private const SETTINGS = [
        'display_errors=0',
        'log_errors=1',
        'error_log=',
        'memory_limit=-1',
        'variables_order=EGPCS',
        // These do nothing on the command line. Disabling them lets Worker/web-functions.php define them anew.
        'disable_functions=header,header_remove,headers_list,headers_sent,http_response_code,flush,'
            . 'setcookie,setrawcookie,is_uploaded_file,move_uploaded_file',
    ];

    /** Whether its caller left in the middle of a stream. */
    public bool $isAbandoned = false;
    /** @var resource */
    private $process;
    private readonly Wire $channel;
    /** @var resource|null a script's stdout, which is its body */
    private $output;
    /** @var list<Relay> */
    private readonly array $relays;

    public function __construct(
        private readonly Loop $loop,
        Entrypoint $entrypoint,
        TaggedStream $stdout,
        TaggedStream $stderr,
    ) {
        $isScript = $entrypoint->function === null;
        $program = __DIR__ . ($isScript ? '/Worker/script.php' : '/Worker/function.php');
        $this->process = proc_open(
            [PHP_BINARY, ...array_map(fn (string $setting): string => "-d$setting", self::SETTINGS), $program],
            [1 => ['pipe', 'w'], 2 => ['pipe', 'w'], self::CHANNEL_DESCRIPTOR => ['socket']],
            $pipes,
            $entrypoint->directory,
        ) ?: throw new Disconnected();
        $this->channel = new Wire($pipes[self::CHANNEL_DESCRIPTOR], $loop);
        $this->output = $isScript ? $pipes[1] : null;
        $errors = new Relay($loop, $pipes[2], $stderr);
        $this->relays = $isScript ? [$errors] : [new Relay($loop, $pipes[1], $stdout), $errors];
        $this->channel->send($entrypoint);
    }

    /** The worker's end of the channel. */
    public static function connectToHost(): Wire
    {
        return new Wire(fopen('php://fd/' . self::CHANNEL_DESCRIPTOR, 'r+'));
    }

    /** Waits for a function's worker to load its file. */
    public function awaitLoad(): void
    {
        try {
            $problem = $this->channel->receive();
        } catch (Disconnected) {
            $problem = 'The process ended while the code was loading.';
        }
        if ($problem !== null) {
            $this->end();
            throw new LoadError($problem);
        }
    }

    /** @param Closure(Response): void $sendPart */
    public function call(Request $request, Closure $sendPart): Response
    {
        $this->logFor($request->id());
        $this->channel->send($request);
        $pass = function (Response $part) use ($sendPart): void {
            try {
                $sendPart($part);
            } catch (Disconnected $gone) {
                $this->isAbandoned = true;
                // A script's next write then ends it as under a web server, with its shutdown functions.
                $this->output ? fclose($this->output) : proc_terminate($this->process);
                throw $gone;
            }
        };
        return $this->output ? $this->followScript($pass) : $this->followFunction($pass);
    }

    /** Waits until the worker has gone, and returns its exit status. */
    public function end(): int
    {
        $this->channel->endWriting();
        $this->channel->readToEnd();
        foreach ($this->relays as $relay) {
            $relay->end();
        }
        return proc_close($this->process);
    }

    private function followFunction(Closure $pass): Response
    {
        while (($response = $this->channel->receive())->isPart) {
            $pass($response);
        }
        $this->logFor('');
        return $response;
    }

    /** A script sends its status and headers when it first calls `flush`, and again when it ends. */
    private function followScript(Closure $pass): Response
    {
        [$output, $body] = [new Wire($this->output, $this->loop), ''];
        $this->loop->watch($this->output, function () use (&$body): void {
            $body .= fread($this->output, Wire::PIECE_BYTES);
            feof($this->output) && $this->loop->unwatch($this->output);
        });
        try {
            $response = $this->channel->receive();
        } finally {
            $this->loop->unwatch($this->output);
        }
        if ($response->isPart) {
            for (; $body !== null; $body = $output->readSome()) {
                $response->body = $body;
                $pass($response);
            }
            return $this->channel->receive();
        }
        $body .= $output->readToEnd();
        if (!$response->isFailure) {
            $response->body = $body;
        }
        return $response;
    }

    private function logFor(string $requestId): void
    {
        foreach ($this->relays as $relay) {
            $relay->switchTo($requestId);
        }
    }
}
