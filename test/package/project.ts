// A project outside the checkout that depends on the package, as a user's does.
import { execFile, spawn } from 'node:child_process';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { temporaryDirectory } from '../support/backend.ts';
import { type Run, watched } from '../support/built-server.ts';

// Without what `npm run` adds, through which the checkout's own tools could stand in for missing ones.
const PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);
const { NODE_ENV: _, ...inherited } = process.env;
// npm needs HOME, where the command would find the user's own logins.
const env = () => ({ ...inherited, PATH, XDG_CONFIG_HOME: temporaryDirectory() });

/** Rejects, with the program's output, unless it succeeds. */
export async function run(cwd: string, program: string, ...args: string[]) {
  return promisify(execFile)(program, args, { cwd, env: env() }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
}

export async function packedTarball(): Promise<string> {
  const folder = temporaryDirectory();
  const { stdout } = await run('.', 'npm', 'pack', '--silent', '--pack-destination', folder);
  return join(folder, stdout.trim().split('\n').at(-1));
}

/** A repository of the working tree, so that changes count before they are committed. */
export async function gitUrl(): Promise<string> {
  const folder = temporaryDirectory();
  const { stdout } = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of stdout.split('\0').filter(existsSync)) cpSync(file, join(folder, file));
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(folder, 'git', ...identity, 'commit', '--quiet', '--message', 'Snapshot');
  return `git+file://${folder}`;
}

export interface Project {
  readonly folder: string;
  /** What npm printed as it installed. */
  readonly output: string;
}

export async function projectWith(source: string): Promise<Project> {
  const folder = temporaryDirectory();
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  const flags = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=warn'];
  // CI runs this beside other tests, whose deadlines it must not spoil.
  const { stdout, stderr } = await run(folder, 'nice', '-n', '19', 'npm', 'install', ...flags, source);
  return { folder, output: stdout + stderr };
}

/** Starts a command in the project. It gets a process group, since npx does not pass a signal on through its shell. */
export function start({ folder }: Project, [program, ...args]: string[], variables: object): Run {
  const started = watched(
    spawn(program, args, { cwd: folder, env: { ...env(), ...variables }, detached: true }),
  );
  onTestFinished(async () => {
    if (started.child.exitCode === null) process.kill(-started.child.pid, 'SIGTERM');
    await started.ended;
  });
  return started;
}
