<?php

// The PSR interfaces by name alone, so that type hints work without Composer. Being empty, they also suit
// libraries written for any version of them.
// phpcs:disable PSR1.Classes.ClassDeclaration.MultipleClasses

declare(strict_types=1);

namespace Psr\Http\Message;

interface MessageInterface
{
}

interface RequestInterface extends MessageInterface
{
}

interface ServerRequestInterface extends RequestInterface
{
}

interface ResponseInterface extends MessageInterface
{
}

interface StreamInterface
{
}

interface UploadedFileInterface
{
}

interface UriInterface
{
}

namespace Psr\Log;

interface LoggerInterface
{
}
