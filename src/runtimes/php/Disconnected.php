<?php

declare(strict_types=1);

namespace Tenantry;

use RuntimeException;

/** The far end of a stream has gone. */
final class Disconnected extends RuntimeException
{
}
