<?php

declare(strict_types=1);

namespace Tenantry\Http;

use RuntimeException;

/** A request that cannot be read. The code is the status to answer with. */
final class BadRequest extends RuntimeException
{
}
