/** Node says which file has an import that it cannot resolve, but not on which line. */
import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';

const IMPORTER = /(?: imported from (\/.*)| from "(\/.*?)": .*)$/m;
/** Comments match too, so that an import within one is passed over. */
const COMMENT_OR_SPECIFIER = /^\s*\/\/.*|^\s*\/\*[\s\S]*?\*\/|\b(?:from|import)[\s(]*(['"`])(.+?)\1/gm;

/** The `path:line` of the import that an error's message complains of, if it is about one. */
export function findFailedImport(message: string): string | undefined {
  const found = IMPORTER.exec(message);
  const importer = found?.[1] ?? found?.[2];
  if (!found || !importer) return undefined;
  const complaint = message.slice(0, found.index);
  try {
    const source = readFileSync(importer, 'utf8');
    for (const { 0: text, 2: specifier, index } of source.matchAll(COMMENT_OR_SPECIFIER)) {
      if (specifier && namesOf(specifier, importer).some((name) => isQuotedIn(complaint, name)))
        return `${importer}:${source.slice(0, index + text.length).split('\n').length}`;
    }
  } catch {
    // The function's own error only reads like Node's.
  }
  return undefined;
}

/** What Node may call it: a file by its path, and a package by its name or by the part after that. */
function namesOf(specifier: string, importer: string): string[] {
  if (/^(\.|\/|file:)/.test(specifier))
    return [specifier, fileURLToPath(new URL(specifier, pathToFileURL(importer)))];
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]*)(.*)/.exec(specifier) ?? [];
  return [specifier, name, `.${subpath}`, `/node_modules/${specifier}`];
}

function isQuotedIn(complaint: string, name: string): boolean {
  const isPathEnding = name.startsWith('/node_modules/');
  return ["'", '"'].some((quote) => complaint.includes(`${isPathEnding ? '' : quote}${name}${quote}`));
}
