<?php

declare(strict_types=1);

namespace Tenantry;

/** What a call runs: a function in a file or, with no function, the file as a script. */
final class Entrypoint
{
    private const DEFAULT_FILE = 'index.php';
    private const DEFAULT_FUNCTION = 'handler';
    private const MAX_LISTED = 20;

    private function __construct(
        public readonly string $directory,
        public readonly string $file,
        public readonly ?string $function,
    ) {
    }

    /** Reads `file.php::function`, where either part may be left out. Runs none of the code. */
    public static function resolve(Code $code, string $text): self
    {
        [$name, $function] = explode('::', trim($text), 2) + ['', ''];
        $file = $code->isSingleFile() ? $code->path : self::findFile($code->path, $name);
        $declared = self::declaredFunctions($file);
        // A single file has no name, so there a bare word can only mean a function.
        $implied = $name === '' ? self::DEFAULT_FUNCTION : ($code->isSingleFile() ? $name : '');
        $function = $declared[strtolower($function ?: $implied)] ?? ($function ?: null);
        return new self($code->directory(), $file, $function);
    }

    public function putFirstOnIncludePath(): void
    {
        set_include_path(implode(PATH_SEPARATOR, ['.', $this->directory, get_include_path()]));
    }

    private static function findFile(string $directory, string $name): string
    {
        // Dot files are tools' settings, or the shadows that macOS adds to archives.
        $found = preg_grep('/^[^.]/', scandir($directory));
        $scripts = preg_grep('/\.php$/i', $found);
        $candidates = $name === ''
            ? [self::DEFAULT_FILE, ...(count($scripts) === 1 ? $scripts : [])]
            : [$name, "$name.php"];
        foreach ($candidates as $candidate) {
            $file = is_file("$directory/$candidate") ? realpath("$directory/$candidate") : '';
            if (str_starts_with($file, "$directory/")) {
                return $file;
            }
        }
        $wanted = $name === '' ? self::DEFAULT_FILE . ', and no entrypoint names another file' : "file \"$name\"";
        $list = implode(', ', array_slice($found, 0, self::MAX_LISTED)) ?: 'none';
        throw new LoadError("The archive has no $wanted. Files found: $list.");
    }

    /** @return array<string, string> the full names of top-level functions, by short name in lower case */
    private static function declaredFunctions(string $file): array
    {
        $tokens = array_values(array_filter(Tokens::of($file), fn ($token) => !$token->is('&')));
        [$functions, $namespace, $depth, $topLevel] = [[], '', 0, 0];
        foreach ($tokens as $index => $token) {
            if ($token->is(Tokens::OPENING_BRACES)) {
                $depth++;
            } elseif ($token->is(ord('}'))) {
                $depth--;
            } elseif ($token->is(T_NAMESPACE)) {
                $namespace = $tokens[$index + 1]->is('{') ? '' : "{$tokens[$index + 1]->text}\\";
                $topLevel = $namespace === '' || $tokens[$index + 2]->is('{') ? 1 : 0;
            } elseif ($depth === $topLevel && $token->is(T_FUNCTION) && $tokens[$index + 2]->is('(')) {
                $functions[strtolower($tokens[$index + 1]->text)] = $namespace . $tokens[$index + 1]->text;
            }
        }
        return $functions;
    }
}
