<?php

declare(strict_types=1);

namespace Tenantry\Worker;

use Closure;
use Generator;
use JsonSerializable;
use stdClass;
use Tenantry\Http\Response;

/** Makes a response of what a handler returns, with what it has set by `header` and its like. */
final class Result
{
    private const LAMBDA_KEYS = ['statusCode', 'headers', 'multiValueHeaders', 'cookies', 'body', 'isBase64Encoded'];
    private const PIECE_BYTES = 8192;

    /** @param Closure(Response): void $sendPart gets all of a stream but its end */
    public static function toResponse(mixed $returned, object $given, Closure $sendPart): Response
    {
        [$status, $headers, $body] = match (true) {
            is_object($returned) && method_exists($returned, 'getHeaders') => self::fromPsr7($returned),
            $given->getBody()->getSize() > 0 => self::fromPsr7($given),
            self::isForLambda($returned) => self::fromLambda($returned),
            default => [200, [], $returned],
        };
        [$type, $body] = self::encode($body);
        if (!is_string($body)) {
            foreach ($body as $piece) {
                $sendPart(self::response($status, $headers, $type, (string) $piece, isPart: true));
            }
        }
        return self::response($status, $headers, $type, is_string($body) ? $body : '', isPart: false);
    }

    /** Takes a response of any library. A body that does not know its size is streamed. */
    private static function fromPsr7(object $response): array
    {
        $body = $response->getBody();
        $pieces = function () use ($body): Generator {
            while (!$body->eof()) {
                yield $body->read(self::PIECE_BYTES);
            }
        };
        return [$response->getStatusCode(), $response->getHeaders(), $body->getSize() === null ? $pieces() : $body];
    }

    private static function isForLambda(mixed $value): bool
    {
        return is_array($value) && is_int($value['statusCode'] ?? null)
            && !array_diff(array_keys($value), self::LAMBDA_KEYS);
    }

    private static function fromLambda(array $answer): array
    {
        $headers = array_merge_recursive(
            $answer['headers'] ?? [],
            $answer['multiValueHeaders'] ?? [],
            ['Set-Cookie' => $answer['cookies'] ?? []],
        );
        $body = $answer['body'] ?? null;
        return [$answer['statusCode'], $headers, empty($answer['isBase64Encoded']) ? $body : base64_decode("$body")];
    }

    /** @return array{?string, string|Generator} the usual content type, and the bytes */
    private static function encode(mixed $body): array
    {
        return match (true) {
            is_string($body), is_int($body), is_float($body) => ['text/plain; charset=utf-8', "$body"],
            is_array($body), $body instanceof JsonSerializable, $body instanceof stdClass => [
                'application/json',
                json_encode($body, JSON_THROW_ON_ERROR | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE),
            ],
            $body instanceof Generator => [null, $body],
            default => [null, is_bool($body) ? '' : (string) $body],
        };
    }

    private static function response(int $status, array $headers, ?string $type, string $body, bool $isPart): Response
    {
        $pairs = [];
        foreach ($headers as $name => $values) {
            foreach ((array) $values as $value) {
                $pairs[] = ["$name", "$value"];
            }
        }
        $isNew = function (array $pair) use (&$pairs): bool {
            $names = array_diff(array_map(strtolower(...), array_column($pairs, 0)), ['set-cookie']);
            return !in_array(strtolower($pair[0]), $names, true);
        };
        array_push($pairs, ...array_filter(Head::$headers, $isNew));
        array_push($pairs, ...array_filter($type ? [['Content-Type', $type]] : [], $isNew));
        return new Response($status === 200 ? Head::$status : $status, $pairs, $body, $isPart);
    }
}
