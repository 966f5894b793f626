// The files that a manifest names. Each is read once, however many tenants share it.
import { resolve } from 'node:path';
import type { Language } from '../api/generated/operations.ts';
import { codeDigest } from '../deploy/digest.ts';
import { inferLanguage } from '../deploy/infer.ts';
import { listSource, realLocation, sentLocations } from '../deploy/source.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { readText } from '../terminal/input.ts';
import { readVariablesFile } from '../variables-file.ts';

export const maxFileMiB = 8;

export interface LocalCode {
  /** The absolute path of its file, folder or zip. */
  readonly location: string;
  /** As the manifest has it. */
  readonly path: string;
  readonly digest: string;
  readonly language: Language | undefined;
}

export class LocalFiles {
  /** Its working folder is the manifest's. */
  readonly #shell: Shell;
  /** For the real location of each file that is deployed, the path of a function that sends it. */
  readonly #senders = new Map<string, string>();

  constructor(shell: Shell, folder: string) {
    this.#shell = Object.create(shell, { cwd: { value: folder } });
  }

  readonly text = this.#once((path) => readText(this.#shell, path, '', maxFileMiB));

  readonly variables = this.#once(async (path) =>
    Object.fromEntries((await readVariablesFile(this.#shell, path)).map(({ name, value }) => [name, value])),
  );

  readonly code = this.#once(async (path, location): Promise<LocalCode> => {
    const source = await listSource(this.#shell, path);
    for (const sent of await sentLocations(this.#shell, source)) this.#senders.set(sent, path);
    return {
      location,
      path,
      digest: await codeDigest(this.#shell, path),
      language: inferLanguage(source.seen),
    };
  });

  /** The path of a function that would be deployed with this file in it, among those read so far. */
  async senderOf(location: string): Promise<string | undefined> {
    return this.#senders.get(await realLocation(location));
  }

  locationOf(written: string): string {
    return resolve(this.#shell.cwd, portable(written));
  }

  #once<T>(read: (path: string, location: string) => Promise<T>): (written: string) => Promise<T> {
    const results = new Map<string, Promise<T>>();
    return async (written) => {
      const location = this.locationOf(written);
      const result = results.get(location) ?? read(portable(written), location);
      results.set(location, result);
      return result;
    };
  }
}

/** A manifest that was written on Windows must mean the same in CI. */
function portable(path: string): string {
  if (path === '')
    throw new Failure('failed', "The path is empty. For the manifest's own folder, write a dot.");
  // It is not shown, since it may be a secret in place of its file's name.
  if (/\p{Cc}/u.test(path))
    throw new Failure(
      'failed',
      'The path has a line break or a control character. Write it on one line, with / for \\.',
    );
  return path === '-' ? './-' : path.replaceAll('\\', '/');
}
