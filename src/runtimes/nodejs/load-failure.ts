import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { findFailedImport } from './failed-import.ts';
import { withOwnNames, withoutDataUrl } from './traces.ts';

const MAX_LISTED = 20;
const MAX_MESSAGE_LENGTH = 2000;
const ABSOLUTE_PATH = /(?<=^|[\s'"`(=])(?:file:\/\/)?(\/[^\s'"`()/]+)(?:\/[^\s'"`()]*)?/g;
const FRAME = /^ {4}at (?:async )?(?:[^(\n]* \()?([^:\n]+:\d+):\d+\)?$/gm;
/** Node puts it on a line of its own, above the error. */
const SYNTAX_ERROR_POSITION = /^[^:\n]+:\d+(?=\n)/;

/** A failure that the host found itself, already worded for the function's author. */
export class LoadError extends Error {
  override name = 'LoadError';
}

export function formatList(names: string[]): string {
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join(', ') + more || 'none';
}

/** What went wrong and where, in the author's terms: it names no absolute path of this machine. */
export function describeLoadFailure(error: unknown): string {
  if (error instanceof LoadError) return error.message;
  if (error instanceof SyntaxError) revealSyntaxErrorPosition(error);

  const thrown = error instanceof Error ? `${error.name}: ${error.message}` : `Thrown: ${inspect(error)}`;
  const summary = thrown.replace(/\nRequire stack:.*/s, '');
  const stack = error instanceof Error ? withOwnNames(String(error.stack)) : '';
  const failedImport = findFailedImport(withoutDataUrl(summary));
  const position = failedImport ? withOwnNames(failedImport) : findPosition(stack);
  const message = hideAbsolutePaths(withOwnNames(summary)).slice(0, MAX_MESSAGE_LENGTH);
  return position ? `${message} (${position})` : message;
}

/** The first `file:line` in the function's code, whose paths alone are relative by now. */
function findPosition(stack: string): string | undefined {
  const frames = [...stack.matchAll(FRAME)].map(([, position]) => position);
  return [SYNTAX_ERROR_POSITION.exec(stack)?.[0], ...frames].find((found) => found && !found.startsWith('/'));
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
