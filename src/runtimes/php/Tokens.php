<?php

declare(strict_types=1);

namespace Tenantry;

use CompileError;
use PhpToken;

/** Reads a file of the function's without running it. */
final class Tokens
{
    /** All that a `}` can close. A token of one character has that character's code as its id. */
    public const OPENING_BRACES = [0x7B, T_CURLY_OPEN, T_DOLLAR_OPEN_CURLY_BRACES];

    /**
     * @return list<PhpToken> without comments and white space
     * @throws LoadError on a syntax error
     */
    public static function of(string $file): array
    {
        try {
            $tokens = PhpToken::tokenize(file_get_contents($file), TOKEN_PARSE);
        } catch (CompileError $error) {
            throw new LoadError($error::class . ": {$error->getMessage()} ($file:{$error->getLine()})");
        }
        return array_values(array_filter($tokens, fn (PhpToken $token): bool => !$token->isIgnorable()));
    }
}
