// A release promises the names that its manual shows. Any other name is internal, and may change.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Those of the lines of `list-names.mjs` that the checkout's README, docs or examples show as code. */
export function shownInManual(checkout: string, names: string[]): string[] {
  const filesIn = (folder: string) =>
    readdirSync(join(checkout, folder), { recursive: true, encoding: 'utf8' }).map((name) =>
      join(folder, name),
    );
  const code = ['README.md', ...filesIn('docs'), ...filesIn('examples')]
    .map((name) => join(checkout, name))
    .filter((path) => statSync(path).isFile() && !path.endsWith('.png'))
    .flatMap((path) => {
      const text = readFileSync(path, 'utf8');
      return path.endsWith('.md') ? (text.match(/```.*?```|`.*?`/gs) ?? []) : [text];
    });
  const words = new Set(code.join(' ').match(/[\w/-]+(?:\.[\w/-]+)*/g));
  return names.filter((name) => {
    // The manual's reference for the console API is the OpenAPI document, from which the routes come.
    if (name.startsWith('route ')) return true;
    // An entry of `exports` is imported by the package's name.
    const [, ...parts] = name.replace(/^export \./, 'export tenantry').split(' ');
    return parts.every((part) => words.has(part));
  });
}
