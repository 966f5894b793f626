<?php

declare(strict_types=1);

namespace Tenantry;

use PhpToken;

/**
 * Finds what would fail every run of a script, without running it: an error in compiling it, or a file that it
 * begins by requiring and that is missing or does not parse. It reads only as far as the first statement that
 * could end the script or change where files are found, so that it never refuses a script that works.
 */
final class ScriptCheck
{
    private const DECLARATIONS = [T_FUNCTION, T_CLASS, T_ABSTRACT, T_FINAL, T_INTERFACE, T_TRAIT, T_ENUM];
    private const PLAIN_STATEMENTS = [T_DECLARE, T_NAMESPACE, T_USE, T_CONST, T_VARIABLE, T_ECHO, T_STRING];
    private const LEAVING = [T_EXIT, T_THROW, T_INCLUDE, T_INCLUDE_ONCE, T_REQUIRE, T_REQUIRE_ONCE, T_NEW, '`'];
    private const HARMLESS_CALLS = ['declare', 'define', 'header', 'error_reporting', 'date_default_timezone_set'];
    private const LITERAL_PATH = '/^\(?(__DIR__\.)?([\'"])([^\'"\\\\$]+)\2\)?$/';
    private const NO_PLAIN_FILE = '~://|\.phar~';

    /** @var array<string, true> */
    private array $read = [];

    private function __construct(private readonly string $workingDirectory)
    {
    }

    /** @throws LoadError */
    public static function run(string $script): void
    {
        self::compile($script);
        (new self(dirname($script)))->follow($script);
    }

    /** An error such as a function that is declared twice is fatal, so it takes another process to find. */
    private static function compile(string $script): void
    {
        $command = [PHP_BINARY, '-ddisplay_errors=stdout', '-dlog_errors=0', '-dhtml_errors=0', '-l', $script];
        $process = proc_open($command, [1 => ['pipe', 'w']], $pipes);
        $report = stream_get_contents($pipes[1]);
        proc_close($process);
        if (preg_match('/^Fatal error: (.*) in .* on line (\d+)$/m', $report, $found)) {
            throw new LoadError("$found[1] ($script:$found[2])");
        }
    }

    /** Returns whether what comes after the file is sure to run. */
    private function follow(string $file): bool
    {
        if (isset($this->read[$file])) {
            return true;
        }
        $this->read[$file] = true;
        foreach (self::statements($file) as $statement) {
            $isRequire = $statement[0]->is([T_REQUIRE, T_REQUIRE_ONCE]);
            if (!($isRequire ? $this->followRequire($statement, $file) : self::isHarmless($statement))) {
                return false;
            }
        }
        return true;
    }

    /** @param list<PhpToken> $statement */
    private function followRequire(array $statement, string $file): bool
    {
        $argument = implode('', array_slice($statement, 1, -1));
        if (!preg_match(self::LITERAL_PATH, $argument, $found) || preg_match(self::NO_PLAIN_FILE, $found[3])) {
            return false;
        }
        $path = ($found[1] ? dirname($file) : '') . $found[3];
        $folders = match (true) {
            str_starts_with($path, '/') => [''],
            str_starts_with($path, './'), str_starts_with($path, '../') => ['.'],
            default => [...explode(PATH_SEPARATOR, get_include_path()), dirname($file)],
        };
        foreach ($folders as $folder) {
            $candidate = str_starts_with("$folder/", '/') ? "$folder/$path" : "$this->workingDirectory/$folder/$path";
            if (is_file($candidate)) {
                return $this->follow(realpath($candidate));
            }
        }
        throw new LoadError("Failed opening required '$path' ($file:{$statement[0]->line})");
    }

    /** @param list<PhpToken> $statement */
    private static function isHarmless(array $statement): bool
    {
        if ($statement[0]->is([...self::DECLARATIONS, T_CLOSE_TAG, T_INLINE_HTML])) {
            return true;
        }
        foreach ($statement as $index => $token) {
            $callee = $token->is('(') ? strtolower($statement[$index - 1]->text ?? '') : null;
            if ($token->is(self::LEAVING) || ($callee !== null && !in_array($callee, self::HARMLESS_CALLS, true))) {
                return false;
            }
        }
        // A block, such as a namespace's, may hold anything.
        return $statement[0]->is(self::PLAIN_STATEMENTS) && end($statement)->is([';', T_CLOSE_TAG]);
    }

    /** @return iterable<list<PhpToken>> */
    private static function statements(string $file): iterable
    {
        [$statement, $depth] = [[], 0];
        foreach (Tokens::of($file) as $token) {
            $statement[] = $token;
            $depth += (int) $token->is(Tokens::OPENING_BRACES) - (int) $token->is(ord('}'));
            if ($depth === 0 && $token->is([ord(';'), ord('}'), T_CLOSE_TAG, T_INLINE_HTML])) {
                yield $statement;
                $statement = [];
            }
        }
    }
}
