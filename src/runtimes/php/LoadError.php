<?php

declare(strict_types=1);

namespace Tenantry;

use RuntimeException;

/** Why a function cannot be loaded, worded for its author. */
final class LoadError extends RuntimeException
{
}
