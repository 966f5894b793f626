import { readFile } from 'node:fs/promises';

const MAX_MESSAGE_LENGTH = 2000;
const PANIC = /^((?:panic|fatal error): .*?)\n(?:\[signal .*?\n)?\ngoroutine \d+ (.*)/ms;
const FRAME = /^\t(.+\.go:\d+)/gm;
/** Go writes this into every executable. */
const MAIN_PACKAGE = /path\t(\S+)\n(?:mod|dep|build)\t/;
const ADDED_BY_BUILD = /^(tenantryhost\/|tenantry_main\.go)/;

/** The panic in what an executable wrote to stderr, if there is one, with its place in the function's own files. */
export async function describePanic(stderr: string, executable: string): Promise<string | undefined> {
  const [, message, trace] = PANIC.exec(stderr) ?? [];
  if (!message || !trace) return undefined;
  // A trace names each file by the import path of its package.
  const root = `${MAIN_PACKAGE.exec(await readFile(executable, 'latin1'))?.[1]}/`;
  const position = [...trace.matchAll(FRAME)]
    .flatMap(([, place]) => (place?.startsWith(root) ? place.slice(root.length) : []))
    .find((place) => !ADDED_BY_BUILD.test(place));
  return message.replace(/\s+/g, ' ').slice(0, MAX_MESSAGE_LENGTH) + (position ? ` (${position})` : '');
}
