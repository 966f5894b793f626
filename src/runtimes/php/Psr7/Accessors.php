<?php

// No strict types, so that `withPort('81')` converts its argument as a declared method would.

namespace Tenantry\Psr7;

use BadMethodCallException;

/** PSR-7 gives each property, such as `method`, a `getMethod()` and a `withMethod()` that returns a changed copy. */
trait Accessors
{
    public function __call(string $method, array $arguments): mixed
    {
        $property = preg_match('/^(get|with)(.+)/', $method, $found) ? lcfirst($found[2]) : '';
        if (!property_exists($this, $property)) {
            throw new BadMethodCallException('Call to undefined method ' . static::class . "::$method()");
        }
        return $found[1] === 'get' ? $this->$property : $this->with($property, ...array_values($arguments));
    }

    protected function with(string $property, mixed $value): static
    {
        $copy = clone $this;
        $copy->$property = $value;
        return $copy;
    }
}
