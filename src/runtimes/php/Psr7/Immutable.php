<?php

declare(strict_types=1);

namespace Tenantry\Psr7;

trait Immutable
{
    protected function with(string $property, mixed $value): static
    {
        $copy = clone $this;
        $copy->$property = $value;
        return $copy;
    }
}
