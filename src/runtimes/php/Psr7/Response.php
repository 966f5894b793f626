<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

use Psr\Http\Message\ResponseInterface;

final class Response extends Message implements ResponseInterface
{
    protected int $status = 200;
    protected string $reason = '';

    public function __construct()
    {
        $this->body = new Stream();
    }

    public function getStatusCode(): int
    {
        return $this->status;
    }

    public function getReasonPhrase(): string
    {
        return $this->reason;
    }

    public function withStatus(int $code, string $reasonPhrase = ''): static
    {
        return $this->with('status', $code)->with('reason', $reasonPhrase);
    }
}
