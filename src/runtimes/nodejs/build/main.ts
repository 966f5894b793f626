// Builds the Node.js project in the working directory, in place: installs what its lockfile pins with that
// lockfile's own tool, runs its `build` script, and removes its development dependencies.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { type Lockfile, lockfilesOf, namedManager, pinsIn } from './lockfiles.ts';
import { managers } from './managers.ts';
import { dependenciesOf, fieldsOf, hasScript, type Manifest } from './packages.ts';
import { onDisk, prune, remove } from './prune.ts';
import { behindMirror, npmSettings, textOf } from './registry.ts';
import { lacksSourceMaps } from './source-maps.ts';

const scriptsThatRun = [
  'build',
  'preinstall',
  'install',
  'postinstall',
  'prepublish',
  'preprepare',
  'prepare',
  'postprepare',
];
const outOfStep =
  /are in sync|OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH|lockfile needs to be updated|YN0028/;
const refused =
  /\bE40[134]\b|FETCH_40[134]|\b40[134] \(?(Unauthorized|Forbidden|Not Found)|YN004[13]|YN0033|Failed to replace env|Usage Error: Environment variable|Couldn't find package|: Not found"/i;
const npmrcHint =
  'If it is installed with a setting such as legacy-peer-deps, deploy the .npmrc that has it.';

/** Its message is for the project's author. */
class BuildFailure extends Error {}

async function build(scratch: string): Promise<void> {
  const manifest = parsed('package.json', (text) => fieldsOf(JSON.parse(text.trim() || '{}')));
  const [lockfile, named] = [decidingLockfile(manifest), namedManager(manifest)];
  const name = lockfile?.manager ?? named?.name ?? (existsSync('pnpm-workspace.yaml') ? 'pnpm' : 'npm');
  const roots = packageFolders('.');
  const manifests = await Promise.all(roots.map(onDisk.manifestIn));
  const [lock, settings] = [lockfile && textOf(lockfile.file), npmSettings()];
  const manager = managers[name]({
    lock,
    version: named?.name === name ? named.version : undefined,
    development: manifests.some((each) => scriptsThatRun.some((script) => hasScript(each, script))),
    settings,
    scratch,
  });
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_update_notifier: 'false' };
  // There is no repository for Git hooks to go into.
  Object.assign(process.env, quiet, { HUSKY: '0' });

  if (manager.bring) await bring(manager.bring, scratch);
  for (const [variable, value] of Object.entries(manager.variables ?? {}))
    if (value) process.env[variable] = value;
  const hasWorkspaces = manifest.workspaces || existsSync('pnpm-workspace.yaml');
  for (const root of hasWorkspaces ? roots : ['.']) remove(join(root, 'node_modules'));

  console.log(
    `Installing with ${manager.bring ?? name}, ${lockfile ? `from ${lockfile.file}` : 'with no lockfile'}.`,
  );
  if (lockfile && lock) writeFileSync(lockfile.file, behindMirror(lock, settings));
  const failure = await run([...manager.program, ...manager.install]);
  if (lockfile && (outOfStep.test(failure ?? '') || (failure === undefined && manager.isOutOfStep?.()))) {
    const advice = `Run "${name} install", and deploy again. ${name === 'npm' ? npmrcHint : ''}`;
    throw new BuildFailure(`${lockfile.file} is out of step with package.json. ${advice}`);
  }
  if (failure !== undefined) throw new BuildFailure(`The install failed. ${hintFor(failure)}`);

  if (hasScript(manifest, 'build')) {
    const command = [...manager.program, 'run', 'build'];
    if (lacksSourceMaps(String(fieldsOf(manifest.scripts).build)))
      command.push(...(name === 'npm' ? ['--'] : []), '--sourceMap');
    if ((await run(command)) !== undefined)
      throw new BuildFailure('The "build" script of package.json failed.');
  }
  if (lockfile && lock) writeFileSync(lockfile.file, lock);
  await prune(roots);
  await requireDependencies();
}

/** The tools link to a path without a word, even if nothing is there. */
async function requireDependencies(): Promise<void> {
  for await (const { of, name, range, isRequired, installed } of dependenciesOf(onDisk, ['.'], {
    development: false,
  })) {
    if (of !== '.') return;
    if (isRequired && !installed)
      throw new BuildFailure(
        `The dependency ${name} (${range}) was not installed. A path must lead to a folder inside the project.`,
      );
  }
}

function parsed<T>(file: string, parse: (text: string) => T): T {
  try {
    return parse(textOf(file));
  } catch (error) {
    throw new BuildFailure(`${file} is not valid JSON: ${(error as Error).message}.`);
  }
}

/** npm keeps a yarn.lock up to date beside its own, so two that pin the same are no conflict. */
function decidingLockfile(manifest: Manifest): Lockfile | undefined {
  const lockfiles = lockfilesOf(manifest, existsSync);
  const pins = lockfiles.map((each) => parsed(each.file, (text) => [...pinsIn(each, text)].sort().join()));
  if (new Set(pins).size <= 1) return lockfiles[0];
  throw new BuildFailure(
    `${lockfiles.map(({ file }) => file).join(' and ')} pin different packages. ` +
      'Delete the one that is not used, or name the tool under "packageManager" in package.json.',
  );
}

/** Those of the project's own packages: itself, its workspaces, and what it depends on by path. */
function packageFolders(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === 'package.json') return [folder];
    const isOwn = entry.isDirectory() && entry.name !== 'node_modules' && !entry.name.startsWith('.');
    return isOwn ? packageFolders(join(folder, entry.name)) : [];
  });
}

/** By npm and not by Corepack, which newer Node.js lacks and which does not follow npm's registry settings. */
async function bring(tool: string, scratch: string): Promise<void> {
  if (existsSync('.npmrc')) copyFileSync('.npmrc', join(scratch, '.npmrc'));
  const failure = await run(['npm', 'install', '--prefix', scratch, '--loglevel=error', tool]);
  if (failure !== undefined)
    throw new BuildFailure(
      `${tool}, which this project is installed with, could not be had from the registry.`,
    );
  process.env.PATH = join(scratch, 'node_modules/.bin') + delimiter + process.env.PATH;
}

function hintFor(output: string): string {
  if (output.includes('ERESOLVE')) return npmrcHint;
  return refused.test(output)
    ? "A private package needs its registry's address and credentials, in a build secret."
    : '';
}

/** Shows the command's output as it comes. If it fails, resolves to the end of that. */
async function run([program = '', ...args]: readonly string[]): Promise<string | undefined> {
  // With one stream for both, its output keeps its order.
  const child = spawn('sh', ['-c', 'exec "$@" 2>&1', 'sh', program, ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let output = '';
  child.stdout.on('data', (chunk: Buffer) => {
    output = (output + chunk).slice(-65_536);
  });
  child.stdout.pipe(process.stdout, { end: false });
  const [code, signal] = await once(child, 'exit');
  // A daemon that it left behind may hold the pipe open.
  await Promise.race([finished(child.stdout), setTimeout(1000, undefined, { ref: false })]);
  child.stdout.destroy();
  if (code === 0) return undefined;
  process.exitCode = code ?? 128 + constants.signals[signal as NodeJS.Signals];
  return output;
}

const scratch = mkdtempSync(join(tmpdir(), 'tools-'));
try {
  await build(scratch);
} catch (error) {
  if (!(error instanceof BuildFailure)) throw error;
  console.log(error.message.trim());
  process.exitCode ||= 1;
} finally {
  remove(scratch);
}
