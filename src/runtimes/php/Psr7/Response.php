<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\ResponseInterface;

final class Response extends Message implements ResponseInterface
{
    protected int $statusCode = 200;
    protected string $reasonPhrase = '';

    public function __construct()
    {
        $this->body = new Stream();
    }

    public function withStatus(int $code, string $reasonPhrase = ''): static
    {
        return $this->with('statusCode', $code)->with('reasonPhrase', $reasonPhrase);
    }
}
