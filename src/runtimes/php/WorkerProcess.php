<?php

declare(strict_types=1);

namespace Tenantry;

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
    ];
    /** These do nothing on the command line. Disabling them lets Worker/web-functions.php define them anew. */
    private const WEB_FUNCTIONS = 'header,header_remove,headers_list,headers_sent,http_response_code,'
        . 'setcookie,setrawcookie,is_uploaded_file,move_uploaded_file';

    /** @var resource */
    private $process;
    private readonly Wire $channel;
    private readonly ?Wire $output;
    /** @var list<Relay> */
    private readonly array $relays;

    public function __construct(Loop $loop, Entrypoint $entrypoint, TaggedStream $stdout, TaggedStream $stderr)
    {
        $isScript = $entrypoint->function === null;
        $settings = [...self::SETTINGS, ...($isScript ? ['disable_functions=' . self::WEB_FUNCTIONS] : [])];
        $program = __DIR__ . ($isScript ? '/Worker/script.php' : '/Worker/function.php');
        $this->process = proc_open(
            [PHP_BINARY, ...array_map(fn (string $setting): string => "-d$setting", $settings), $program],
            [1 => ['pipe', 'w'], 2 => ['pipe', 'w'], self::CHANNEL_DESCRIPTOR => ['socket']],
            $pipes,
            $entrypoint->directory,
        ) ?: throw new Disconnected();
        $this->channel = new Wire($pipes[self::CHANNEL_DESCRIPTOR], $loop);
        $this->output = $isScript ? new Wire($pipes[1], $loop) : null;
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

    public function call(Request $request): Response
    {
        $this->logFor($request->id());
        $this->channel->send($request);
        $output = $this->output?->readToEnd();
        $response = $this->channel->receive();
        // A script's worker has no other call, and its shutdown functions may still write.
        if ($output === null) {
            $this->logFor('');
        }
        // A script that succeeds sends only its status and headers.
        return $output !== null && $response->body === ''
            ? new Response($response->status, $response->headers, $output)
            : $response;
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

    private function logFor(string $requestId): void
    {
        foreach ($this->relays as $relay) {
            $relay->switchTo($requestId);
        }
    }
}
