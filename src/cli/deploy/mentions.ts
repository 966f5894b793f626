// The paths that a function's code mentions. The check of a deploy cannot notice that one is missing if it is first
// read during a call.
import { posix } from 'node:path';
import { scriptCandidates } from '../../runtimes/nodejs/entrypoint.ts';
import { shown } from './left-out.ts';
import { leadsOutside, type Need, type Project } from './project.ts';

const isScript = /\.([cm]?[jt]s|tsx|php|r[bu]|py|go)$/;
/** `dependencies.ts` decides on these, which the server's build may bring. */
const isInstalled = /^(node_modules|vendor)(\/|$)/;
/** Code makes its own log when it has none, and this database is the one that Django makes for development. */
const isMadeByCode = /\.log$|(^|\/)db\.sqlite3$/;
/** Quoted text, or pieces of it with commas or slashes between, as in `join(__dirname, 'data', 'a.json')`. */
const quotedPieces =
  /(?<quoted>(?:(?:'[^'\n]{0,255}'|"[^"\n]{0,255}"|`[^`\n]{0,255}`)[ \t]*[,/]?[ \t]*){1,8})/;
const comments = { slashed: /\/\/.*|\/\*.*?(?:\*\/|$)|^[ \t]*\*.*/, hashed: /#.*/ };
/** What comes before a path that begins at the script's own folder. */
const ownFolder = /(__dir(name)?__|__dirname|__file__|dirname|parent|cwd\(\))\W*$/i;
/** What comes before a word that is meant as a file or a folder. */
const fileCall =
  /(join|resolve|path|open|read\w*|list\w*|dir|glob|load\w*|require\w*|import|include\w*|static)[( ][^()]*$/i;
/** What comes before a command line, each word of which may be a path. */
const commandCall = /(exec\w*|spawn\w*|system|popen|run|check_output|command)\([^()]*$/i;
const looksLikePath = (text: string): boolean => /^[^/].*(\/|\.\w+$)/.test(text);
/** What the code fills in: `${name}`, `#{name}`, `{name}`, `$name`, `%s` or a wildcard. */
const blank = /[$#]?\{[^{}]*\}|\$\w+|%[sdv]|\*+/;
const pythonImport = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(?:\(([^()]*)\)|(.*))/gm;

/** Follows the entry files, and the scripts that those mention in turn. */
export async function mentionedFrom(project: Project, entries: readonly string[]): Promise<Need[]> {
  const needs: Need[] = [];
  const scripts = new Set(entries);
  for (const script of scripts) {
    const text = await project.sent.manifest(script);
    const mentions = new Set([
      ...quotedIn(text, script),
      ...(script.endsWith('.py') ? importedIn(text) : []),
    ]);
    for (const place of [...mentions].flatMap((mention) => placesOf(mention, script))) {
      const meant = [
        place,
        ...scriptCandidates(place, [], ''),
        `${place}.rb`,
        `${place}.py`,
        `${place}/__init__.py`,
      ];
      const loaded = meant.filter((path) => project.sent.files.has(path) && isScript.test(path));
      for (const path of loaded) scripts.add(path);
      const paths = loaded.length > 0 ? meant : [...meant, ...ignoredLike(project, place)];
      needs.push(...paths.map((path) => ({ path, why: `${shown(script)} names it` })));
    }
  }
  return needs.filter(({ path }) => !isInstalled.test(path) && !isMadeByCode.test(path));
}

/** Comments are passed over, and so is text that nothing marks as a path, such as a key or a route. */
function quotedIn(text: string, script: string): string[] {
  const comment = /\.(py|r[bu])$/.test(script) ? comments.hashed : comments.slashed;
  const tokens = text.matchAll(new RegExp(`${comment.source}|${quotedPieces.source}`, 'gm'));
  return [...tokens].flatMap(({ groups, index }) => {
    const before = text.slice(Math.max(0, index - 80), index).replace(/.*\n/g, '');
    const pieces = [...(groups?.quoted ?? '').matchAll(/(['"`])(.*?)\1/g)].map(([, , piece = '']) => piece);
    const isInOwnFolder = ownFolder.test(before);
    const paths = pieces.map((_, last) => pieces.slice(0, last + 1).join('/'));
    const [first = ''] = pieces;
    if (commandCall.test(before))
      return pieces.flatMap((piece) => piece.split(/[\s<>|;&=]+/)).filter(looksLikePath);
    if (first.startsWith('/') && !isInOwnFolder) return [];
    if (before.endsWith('import_module(')) return first.replaceAll('.', '/');
    return [...(isInOwnFolder || fileCall.test(before) ? paths : []), ...pieces.filter(looksLikePath)];
  });
}

/** Each name may be a module, or only something in one. */
function importedIn(text: string): string[] {
  return [...text.matchAll(pythonImport)].flatMap(([, from = '', wrapped, plain]) => {
    const pathOf = (name: string): string => name.replaceAll('.', '/');
    const names = (wrapped ?? plain ?? '').split(',').flatMap((each) => each.match(/[\w.]+/) ?? []);
    const up = '../'.repeat(Math.max(0, from.length - from.replace(/^\.+/, '').length - 1));
    const base = up + pathOf(from.replace(/^\.+/, ''));
    return [base, ...names.map((name) => posix.join(base, pathOf(name)))];
  });
}

/** A path is read from its script's folder, or from the project's. A leading slash often follows either. */
function placesOf(mention: string, script: string): string[] {
  const path = mention.replace(new RegExp(`^(${blank.source})?/`), '');
  return [posix.join(script, '..', path), posix.normalize(path)]
    .map((place) => place.replace(/\/$/, ''))
    .filter((place) => /\w/.test(place.split(blank).join('')) && !leadsOutside(place));
}

/** What `.gitignore` leaves out of a folder, or that fits a path with blanks in it. */
function ignoredLike({ ignored }: Project, place: string): string[] {
  const [start = '', ...rest] = place.split(blank);
  if (rest.length === 0) return ignored.filter((path) => path.startsWith(`${place}/`));
  const end = rest.at(-1) ?? '';
  const fits = (path: string): boolean =>
    (path.endsWith('/') && start.startsWith(path)) ||
    (/[./]/.test(start + end) &&
      path.startsWith(start) &&
      path.endsWith(end) &&
      rest.every((piece) => path.includes(piece)));
  return ignored.filter(fits);
}
