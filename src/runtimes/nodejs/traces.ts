/** Stack traces in their author's terms: with the function's own file names and lines, and none of the host's frames. */
import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { dirname, normalize, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { inspect } from 'node:util';

/** Inline code has no name of its own, and that of the file which holds it would mean nothing to its author. */
const INLINE_NAME = 'index.js';
const DATA_URL = /data:text\/javascript;base64,[\w+/=]+/g;
const SOURCE_MAP_COMMENT = /^\/\/# sourceMappingURL=(.+)$/gm;
const HOST_FOLDER = new URL('.', import.meta.url).href;

let code: { root: string; isInline: boolean } | undefined;
const sourceMaps = new Map<string, { map: SourceMap; folder: string } | undefined>();

/** `root` is the real path of the archive's directory, or of the inline code. */
export function nameFilesFrom(root: string, isInline: boolean): void {
  code = { root, isInline };
  const nodesOwn = Error.prepareStackTrace;
  Error.prepareStackTrace = (error, sites) => {
    const shown = sites.filter((site) => !isHosts(site.getFileName() ?? ''));
    // Below the code's outermost frame is only the way in which it was called.
    const outermost = shown.findLastIndex((site) => /^(?!node:)./.test(site.getFileName() ?? ''));
    const frames = shown.slice(0, outermost + 1).map((site) => `\n    at ${describeFrame(site)}`);
    return withOwnNames(`${nodesOwn?.(error, []) ?? error}${frames.join('')}`);
  };
}

/** Inline code may have been imported as a data URL. */
export function withoutDataUrl(text: string): string {
  return text.replace(DATA_URL, (url) => (code?.isInline ? code.root : url));
}

/** Writes the paths of the function's files from its own folder. */
export function withOwnNames(text: string): string {
  if (!code) return text;
  const { root, isInline } = code;
  const [path, name] = isInline ? [root, INLINE_NAME] : [root + sep, ''];
  const named = withoutDataUrl(text).replaceAll(pathToFileURL(path).href, name);
  return named.replaceAll(path, name).replaceAll(isInline ? dirname(root) + sep : root, isInline ? '' : '.');
}

/** For the log. An error may hold paths in its properties too. */
export function traceOf(thrown: unknown): string {
  return typeof thrown === 'string' ? thrown : withOwnNames(inspect(thrown));
}

function isHosts(file: string): boolean {
  return file.startsWith(HOST_FOLDER) || file.startsWith('node:internal/') || file === 'node:async_hooks';
}

function describeFrame(site: NodeJS.CallSite): string {
  const [file, line, column] = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()];
  if (!file || !line || !column) return String(site);
  if (!sourceMaps.has(file)) sourceMaps.set(file, readSourceMap(file));
  const { map, folder = '' } = sourceMaps.get(file) ?? {};
  const origin = map?.findOrigin(line, column);
  const path = origin && 'fileName' in origin && sourcePath(origin.fileName, folder);
  const position = path
    ? `${path}:${origin.lineNumber}:${origin.columnNumber}`
    : `${pathOf(file)}:${line}:${column}`;
  return String(site).replace(`${file}:${line}:${column}`, () => position);
}

/** Read when a trace first needs it. Node's own support reads every module's map as it loads, which slows a start. */
function readSourceMap(file: string) {
  try {
    const path = pathOf(file);
    const reference = [...readFileSync(path, 'utf8').matchAll(SOURCE_MAP_COMMENT)].at(-1)?.[1];
    if (!reference) return undefined;
    const url = new URL(reference.trim(), pathToFileURL(path));
    const isEmbedded = url.protocol === 'data:';
    const json = isEmbedded ? Buffer.from(reference.replace(/^[^,]*,/, ''), 'base64') : readFileSync(url);
    const payload: SourceMapPayload = JSON.parse(json.toString());
    const folder = resolve(dirname(isEmbedded ? path : fileURLToPath(url)), payload.sourceRoot ?? '');
    return { map: new SourceMap(payload), folder };
  } catch {
    // The trace then names the built file.
    return undefined;
  }
}

/** Webpack names its sources from the project's folder, and not from the map's. */
function sourcePath(name: string, folder: string): string {
  return name.startsWith('webpack://')
    ? normalize(name.split('/').slice(3).join('/'))
    : resolve(folder, pathOf(name));
}

function pathOf(file: string): string {
  return file.startsWith('file:///') ? fileURLToPath(file) : file;
}
