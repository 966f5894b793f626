import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { promisify } from 'node:util';
import { StartError } from '../../lib/errors.ts';
import { pathsOfProgram } from './interpreters.ts';
import { complaintOf, findProgram, type Variables } from './programs.ts';
import { mountArguments } from './sandbox-mounts.ts';

export interface SandboxSettings {
  readonly sandbox: 'auto' | 'required' | 'off';
  readonly sandboxPaths?: readonly string[] | undefined;
  readonly dataDir: string;
}

/** What one sandbox gets beyond the system. */
export interface View {
  readonly shown: readonly string[];
  readonly hidden: readonly string[];
  /** The machine's folders, by the path at which the sandbox has them. */
  readonly writable: Readonly<Record<string, string>>;
}

/** All but the network. A root server's user keeps owning root's files, so even /proc is read-only. */
const isolation = [
  ...['--unshare-all', '--unshare-user', '--share-net', '--cap-drop', 'ALL'],
  ...['--new-session', '--die-with-parent', '--proc', '/proc', '--dev', '/dev'],
];
const sealing = ['/proc', '/dev', '/'].flatMap((path) => ['--remount-ro', path]);
const trialLimitMs = 30_000;

/** A bubblewrap that has been seen to work on this machine. */
export class Sandbox {
  readonly #start: readonly string[];
  readonly #settings: SandboxSettings;

  constructor(start: readonly string[], settings: SandboxSettings) {
    this.#start = start;
    this.#settings = settings;
  }

  /** A command line that lacks only what to run. */
  command({ shown, hidden, writable }: View): string[] {
    const { sandboxPaths = [], dataDir } = this.#settings;
    return [
      ...this.#start,
      ...Object.entries(writable).flatMap(([inside, outside]) => ['--bind', outside, inside]),
      ...mountArguments([...shown, ...sandboxPaths], [...hidden, dataDir, homedir()]),
      ...sealing,
    ];
  }
}

/** The sandbox, or why functions will run without one. */
export async function openSandbox(
  settings: SandboxSettings,
  variables: Variables,
): Promise<{ sandbox?: Sandbox; problem?: string }> {
  if (settings.sandbox === 'off') return { problem: 'TENANTRY_SANDBOX is off' };
  const outcome = await tryBubblewrap(settings, variables);
  if (outcome instanceof Sandbox) return { sandbox: outcome };
  if (settings.sandbox === 'required') throw new StartError(`TENANTRY_SANDBOX is required, but ${outcome}.`);
  return { problem: outcome };
}

async function tryBubblewrap(settings: SandboxSettings, variables: Variables): Promise<Sandbox | string> {
  if (process.platform !== 'linux') return 'the sandbox needs Linux';
  const bwrap = findProgram('bwrap', variables);
  if (!bwrap) return 'bubblewrap (bwrap) is not installed';
  let complaint = '';
  // The option keeps code from gaining capabilities in a namespace of its own. It came with version 0.8.
  for (const options of [['--disable-userns'], []]) {
    const sandbox = new Sandbox([bwrap, ...isolation, ...options], settings);
    const [, ...args] = sandbox.command({
      shown: pathsOfProgram(process.execPath),
      hidden: [],
      writable: {},
    });
    try {
      await promisify(execFile)(bwrap, [...args, process.execPath, '--version'], {
        env: {},
        timeout: trialLimitMs,
      });
      return sandbox;
    } catch (error) {
      complaint = complaintOf(error);
    }
  }
  return `bubblewrap cannot start (${complaint})`;
}
