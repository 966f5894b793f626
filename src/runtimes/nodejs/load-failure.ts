import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { findFailedImport } from './failed-import.ts';

const MAX_LISTED = 20;
const MAX_MESSAGE_LENGTH = 2000;
/** Inline code has no name of its own, and that of the file which holds it would mean nothing to its author. */
const INLINE_NAME = 'index.js';
const ABSOLUTE_PATH = /(?<=^|[\s'"`(=])(?:file:\/\/)?(\/[^\s'"`()/]+)(?:\/[^\s'"`()]*)?/g;
const DATA_URL = /data:text\/javascript;base64,[\w+/=]+/g;

/** A failure that the host found itself, already worded for the function's author. */
export class LoadError extends Error {
  override name = 'LoadError';
}

export function formatList(names: string[]): string {
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join(', ') + more || 'none';
}

/** What went wrong and where, in the author's terms: it names no absolute path of this machine. */
export function describeLoadFailure(error: unknown, codePath: string): string {
  if (error instanceof LoadError) return error.message;
  if (error instanceof SyntaxError) revealSyntaxErrorPosition(error);

  const root = existsSync(codePath) ? realpathSync(codePath) : codePath;
  const isInline = !statSync(root, { throwIfNoEntry: false })?.isDirectory();
  const base = (isInline ? dirname(root) : root) + sep;
  const withPlainPaths = (text: string) =>
    text.replace(DATA_URL, () => root).replaceAll(pathToFileURL(base).href, () => base);
  const withOwnName = (text: string) => (isInline ? text.replaceAll(root, () => base + INLINE_NAME) : text);

  const thrown = error instanceof Error ? `${error.name}: ${error.message}` : `Thrown: ${inspect(error)}`;
  const summary = withPlainPaths(thrown.replace(/\nRequire stack:.*/s, ''));
  const stack = error instanceof Error ? withPlainPaths(String(error.stack)) : '';
  const position = findPosition(withOwnName(`${findFailedImport(summary) ?? ''}\n${stack}`), base);
  const message = withOwnName(summary).replaceAll(base, '');
  return hideAbsolutePaths(message).slice(0, MAX_MESSAGE_LENGTH) + (position ? ` (${position})` : '');
}

/** The first `file:line` of the stack that lies in the function's code. */
function findPosition(stack: string, base: string): string | undefined {
  return stack
    .split(base)
    .slice(1)
    .map((rest) => /^[^\n:]+:\d+(?=:\d|\n)/.exec(rest)?.[0])
    .find((position) => position !== undefined);
}

/** Leaves alone what only looks like a path, such as the route `/api/users`. */
function hideAbsolutePaths(text: string): string {
  return text.replace(ABSOLUTE_PATH, (path, topDirectory: string) =>
    existsSync(topDirectory) ? basename(path) : path,
  );
}

/**
 * Node records the position of an ES module's syntax error out of reach, for use if the process crashes.
 * It also copies it to the top of the stack when the error passes through a vm script, so send it through one.
 */
function revealSyntaxErrorPosition(error: SyntaxError): void {
  const { stack } = error;
  const filename = 'rethrow';
  try {
    runInNewContext('throw error', { error }, { filename });
  } catch {
    // With no position on record, Node adds that of the script above.
    if (error.stack?.startsWith(filename)) error.stack = stack;
  }
}
