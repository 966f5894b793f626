<?php

declare(strict_types=1);

namespace Tenantry\Worker;

use Tenantry\Http\Request;

/** What a web server would put in $_GET, $_POST, $_FILES, $_COOKIE and $_SERVER. */
final class RequestVariables
{
    private const TOKEN_VARIABLE = 'TENANTRY_FUNCTIONS_TOKEN';

    /** @var list<string> the temporary files of the current call's uploads */
    public static array $uploads = [];

    public readonly array $query;
    public readonly array $cookies;
    public readonly array $server;
    /** Null unless the body is a form. */
    public readonly ?Form $form;

    public function __construct(Request $request)
    {
        parse_str($request->query(), $query);
        $this->query = $query;
        $this->cookies = self::parseCookies($request->header('cookie'));
        $this->server = self::describe($request);
        $this->form = Form::parse($request->header('content-type'), $request->body);
    }

    public function setSuperglobals(): void
    {
        // The process's own, so that nothing of an earlier call stays.
        static $original;
        $original ??= $_SERVER;
        $_SERVER = $this->server + $original;
        self::markToken($this->server['HTTP_X_FISSION_CALL'] ?? '', $original[self::TOKEN_VARIABLE] ?? '');
        $_GET = $this->query;
        $_POST = $this->form?->fields ?? [];
        $_FILES = $this->form?->filesByProperty() ?? [];
        $_COOKIE = $this->cookies;
        $_REQUEST = array_replace_recursive($_GET, $_POST);
        self::$uploads = array_column($this->form?->uploads ?? [], 'tmp_name');
    }

    public static function removeUploads(): void
    {
        foreach (array_splice(self::$uploads, 0) as $file) {
            @unlink($file);
        }
    }

    /**
     * Tells the server which call makes a request of a sibling, so that it can cut off a loop. No header can be
     * added to all of PHP's requests, but a worker has one call at a time, so the token can carry that call's mark.
     */
    private static function markToken(string $mark, string $token): void
    {
        if ($token !== '') {
            $_SERVER[self::TOKEN_VARIABLE] = $_ENV[self::TOKEN_VARIABLE] = "$token~$mark";
            putenv(self::TOKEN_VARIABLE . "=$token~$mark");
        }
    }

    private static function parseCookies(string $header): array
    {
        $cookies = [];
        foreach (array_filter(array_map(trim(...), explode(';', $header))) as $pair) {
            [$name, $value] = explode('=', $pair, 2) + ['', ''];
            $cookies[$name] ??= rawurldecode($value);
        }
        return $cookies;
    }

    private static function describe(Request $request): array
    {
        $server = [
            'REQUEST_METHOD' => $request->method,
            'REQUEST_URI' => $request->target,
            'QUERY_STRING' => $request->query(),
            'SERVER_PROTOCOL' => "HTTP/$request->version",
            'REMOTE_ADDR' => $request->peer ?: '127.0.0.1',
            'REQUEST_TIME' => time(),
            'REQUEST_TIME_FLOAT' => microtime(true),
            'CONTENT_TYPE' => $request->header('content-type'),
            'CONTENT_LENGTH' => (string) strlen($request->body),
        ];
        // HTTP clients would take the header Proxy for the setting HTTP_PROXY.
        foreach (array_diff(array_keys($request->headers), ['proxy']) as $name) {
            $server['HTTP_' . strtoupper(strtr("$name", '-', '_'))] = $request->header("$name");
        }
        return $server;
    }
}
