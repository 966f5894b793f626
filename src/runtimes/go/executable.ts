import { constants, createReadStream } from 'node:fs';
import { access, chmod, copyFile, mkdtemp, readdir, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

/** The compiled host reads this variable, so its name also marks the executables that build.sh makes. */
export const ENTRYPOINT_VARIABLE = 'TENANTRY_GO_ENTRYPOINT';

/** What build.sh calls the executable when it puts it among the function's other files. */
const BUILT_NAME = '.tenantry-function';

const NOT_BUILT =
  'The deployment was not built by Tenantry: Go source and Fission plugins (.so) cannot be run as they are. ' +
  'Deploy the code as a source package, so that it is built.';

export interface Executable {
  /** A path from which it can be run. */
  readonly path: string;
  /** Where the function's files are. */
  readonly folder: string;
}

export async function prepareExecutable(codePath: string): Promise<Executable> {
  const found = await stat(codePath).catch(() => undefined);
  if (!found) throw new Error(`The function's code (${basename(codePath)}) is missing.`);
  const file = found.isDirectory() ? await executableIn(codePath) : codePath;
  if (!file || !(await hasHost(file))) throw new Error(NOT_BUILT);
  const path = await access(file, constants.X_OK).then(
    () => file,
    () => runnableCopy(file),
  );
  return { path, folder: dirname(file) };
}

async function executableIn(directory: string): Promise<string | undefined> {
  const entries = await readdir(directory, { withFileTypes: true });
  const entry = entries.find(({ name }) => name === BUILT_NAME || entries.length === 1);
  return entry?.isFile() ? join(directory, entry.name) : undefined;
}

async function hasHost(file: string): Promise<boolean> {
  let tail = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: 1024 * 1024 })) {
    const window = Buffer.concat([tail, chunk]);
    if (window.includes(ENTRYPOINT_VARIABLE)) return true;
    tail = window.subarray(-ENTRYPOINT_VARIABLE.length);
  }
  return false;
}

/** The function's folder may be read-only, so the mode is changed on a copy. */
async function runnableCopy(file: string): Promise<string> {
  const copy = join(await mkdtemp(join(tmpdir(), 'go-')), 'function');
  await copyFile(file, copy, constants.COPYFILE_FICLONE);
  await chmod(copy, 0o700);
  return copy;
}
