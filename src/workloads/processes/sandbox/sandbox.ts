import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Egress, isOnLoopback, type Opening } from '../../egress.ts';
import { Enclosure, type EnclosurePlan, type EnclosureTools, hostNames } from './enclosure.ts';
import { mountArguments } from './mounts.ts';

export interface SandboxSettings {
  readonly sandbox: 'auto' | 'required' | 'off';
  readonly sandboxPaths?: readonly string[] | undefined;
  readonly egressAllow?: Egress | undefined;
  readonly dataDir: string;
}

/** As much of the sandbox as this machine can give. */
export interface SandboxTools {
  readonly bwrap: string;
  /** Keeps code from gaining capabilities in a namespace of its own. It came with bubblewrap 0.8. */
  readonly disablesUserns: boolean;
  readonly enclosure?: EnclosureTools | undefined;
}

/** What one sandbox gets beyond the system. */
export interface View extends Omit<EnclosurePlan, 'forwardedPorts'> {
  /** Whether `localhost` is the sandbox itself, even at the ports of its openings. */
  readonly keepsLocalhost: boolean;
  readonly shown: readonly string[];
  readonly hidden: readonly string[];
  /** The machine's folders, by the path at which the sandbox has them. */
  readonly writable: Readonly<Record<string, string>>;
}

/** The network and System V IPC are the enclosure's. A root server's user keeps owning root's files, so even /proc is read-only. */
const isolation = [
  ...['--unshare-user', '--unshare-pid', '--unshare-uts', '--unshare-cgroup-try', '--cap-drop', 'ALL'],
  ...['--new-session', '--die-with-parent', '--proc', '/proc', '--dev', '/dev'],
];
const sealing = ['/proc', '/dev', '/'].flatMap((path) => ['--remount-ro', path]);

/** Makes the command lines that run tenants' code under bubblewrap. */
export class Sandbox {
  readonly #tools: SandboxTools;
  readonly #settings: SandboxSettings;

  constructor(tools: SandboxTools, settings: SandboxSettings) {
    this.#tools = tools;
    this.#settings = settings;
  }

  get hasOwnNetwork(): boolean {
    return this.#tools.enclosure?.network !== undefined;
  }

  /** Writes what one sandbox needs into its workspace. The command line lacks only what to run. */
  prepare(view: View): { command: string[]; enclosure: Enclosure | undefined } {
    const { bwrap, disablesUserns, enclosure: tools } = this.#tools;
    const { sandboxPaths = [], dataDir, egressAllow = [] } = this.#settings;
    const openings: Opening[] = [...(egressAllow === 'all' ? [] : egressAllow), ...view.openings];
    // A registry keeps its URL, which lockfiles hold. Anywhere else, code's own listener must not be passed over.
    const forwardedPorts = view.keepsLocalhost
      ? []
      : view.openings.filter(isOnLoopback).flatMap(({ port }) => port ?? []);
    const enclosure = tools && new Enclosure(tools, { ...view, openings, forwardedPorts });
    writeFileSync(join(view.root, 'hosts'), hostNames(this.hasOwnNetwork));
    const ownFiles = this.hasOwnNetwork ? ['hosts', 'resolv.conf'] : ['hosts'];
    const command = [
      ...(enclosure?.command ?? []),
      ...[bwrap, ...isolation, ...(disablesUserns ? ['--disable-userns'] : [])],
      ...(enclosure ? [] : ['--unshare-ipc']),
      ...['--uid', String(process.getuid?.()), '--gid', String(process.getgid?.())],
      ...Object.entries(view.writable).flatMap(([inside, outside]) => ['--bind', outside, inside]),
      ...mountArguments(
        [...view.shown, ...sandboxPaths, ...(this.hasOwnNetwork ? [] : ['/etc/resolv.conf'])],
        [...view.hidden, dataDir, homedir()],
      ),
      ...ownFiles.flatMap((name) => ['--ro-bind', join(view.root, name), `/etc/${name}`]),
      ...sealing,
    ];
    return { command, enclosure };
  }
}
