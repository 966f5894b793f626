// What lies around a sandbox: a user namespace in which we have the rights to bound its folders and to give it a
// filtered network. The sandbox is nested in it with no rights, so code can undo neither.
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, readSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { machineName, type Opening } from '../../egress.ts';
import { firewallRules, machineAddresses, virtualNetwork } from './firewall.ts';

export interface NetworkTools {
  readonly slirp4netns: string;
  readonly nft: string;
}

export interface EnclosureTools {
  readonly bwrap: string;
  readonly mount: string;
  /** Without these it shares the machine's network. */
  readonly network?: NetworkTools | undefined;
}

export interface EnclosurePlan {
  /** The workspace's folder. */
  readonly root: string;
  readonly roomBytes: number;
  readonly hasOverlay: boolean;
  readonly openings: readonly Opening[];
  /** Opened ports of the machine's loopback that are `localhost` inside too, where they hide its own. */
  readonly forwardedPorts: readonly number[];
}

/** The workspace's folders that an enclosure replaces, for what runs in it. */
export const areas = {
  /** Becomes a copy in memory, of a bounded size. It needs `upper` and `work` for the overlay. */
  room: 'room',
  /** Stays on disk, where the server can still add to it. What the code writes there goes to the room. */
  overlay: 'files',
};

/** Each file costs the kernel about a kibibyte that no size counts. */
const bytesPerFile = 4096;
const pageBytes = 4096;

/** It reports on descriptor 6, and waits there for the server's word to go on. */
const preparation = `set -e; mount=$1 options=$2 hasOverlay=$3 nft=$4 forwards=$5 isRoot=$6 pages=$7; shift 7
  (cd room; "$mount" -n -t tmpfs -o "$options" tenantry "$PWD"; cp -a . "$PWD")
  [ -z "$hasOverlay" ] ||
    "$mount" -n -t overlay -o lowerdir=files,upperdir=room/upper,workdir=room/work,userxattr tenantry files
  { echo "$pages" > /proc/sys/kernel/shmall; } 2>/dev/null || :
  [ -z "$isRoot" ] || "$mount" -n -o remount,bind,ro /dev
  [ -z "$forwards" ] || echo 1 > /proc/sys/net/ipv4/conf/all/route_localnet
  [ -z "$nft" ] || "$nft" -f firewall
  echo $$ >&6; read -r _ <&6; exec "$@" 6<&-`;

/** Starts slirp4netns beside the command, once the server names the network on descriptor 7, and answers there. */
const connecting = `slirp=$1; shift
  (read -r pid <&7; exec "$slirp" --configure --mtu=65520 --cidr=${virtualNetwork.range} --enable-sandbox \\
    --enable-seccomp --ready-fd=7 "$pid" ${virtualNetwork.device}) >/dev/null 2>slirp.log 3>&- 4>&- 5>&- 6>&- &
  exec "$@" 7<&-`;

/** One enclosure, from before its process starts until its files have been read. */
export class Enclosure {
  readonly #tools: EnclosureTools;
  readonly #plan: EnclosurePlan;
  /** Descriptors, which keep the room and the network's counters readable after the last process has ended. */
  #room: number | undefined;
  #counters: number | undefined;

  /** Writes what its preparation reads. */
  constructor(tools: EnclosureTools, plan: EnclosurePlan) {
    this.#tools = tools;
    this.#plan = plan;
    if (!tools.network) return;
    writeFileSync(
      join(plan.root, 'firewall'),
      firewallRules(plan.openings, plan.forwardedPorts, machineAddresses()),
    );
    writeFileSync(join(plan.root, 'resolv.conf'), resolverSettings());
  }

  get hasNetwork(): boolean {
    return this.#tools.network !== undefined;
  }

  /** The start of a command line, to be run in the workspace's folder. */
  get command(): string[] {
    const { bwrap, mount, network } = this.#tools;
    const { root, roomBytes, hasOverlay, forwardedPorts } = this.#plan;
    const flag = (isSet: unknown): string => (isSet ? 'yes' : '');
    return [
      ...(network ? ['/bin/sh', '-c', connecting, 'sh', network.slirp4netns] : []),
      ...[
        bwrap,
        '--unshare-user',
        '--unshare-ipc',
        '--uid',
        '0',
        '--gid',
        '0',
        '--cap-add',
        'ALL',
        '--die-with-parent',
      ],
      ...(network ? ['--unshare-net'] : []),
      ...['--dev-bind', '/', '/', '--chdir', root, '/bin/sh', '-c', preparation, 'sh', mount],
      `size=${roomBytes},nr_inodes=${Math.ceil(roomBytes / bytesPerFile)},mode=700`,
      flag(hasOverlay),
      network?.nft ?? '',
      flag(network && forwardedPorts.length > 0),
      // Root's code owns the device nodes, and could otherwise change the machine's /dev/null.
      flag(process.getuid?.() === 0),
      // System V shared memory, which shows in no process while it is detached. Older kernels refuse this limit.
      String(Math.ceil(roomBytes / pageBytes)),
    ];
  }

  /** Takes hold of it once it is prepared, and connects it. False if its preparation failed, which its output explains. */
  async open(preparing: Duplex, connection: Duplex | undefined): Promise<boolean> {
    const pid = Number(await firstWord(preparing));
    if (!pid) return false;
    this.#room = openSync(join(`/proc/${pid}/root`, this.#plan.root, areas.room), 'r');
    if (connection) {
      this.#counters = openSync(`/proc/${pid}/net/snmp`, 'r');
      connection.write(`${pid}\n`);
      if (!(await firstWord(connection))) throw new Error(`slirp4netns failed (${this.#complaint()})`);
    }
    return true;
  }

  /** The room, as the server can read it. */
  get roomPath(): string | undefined {
    return this.#room === undefined ? undefined : `/proc/self/fd/${this.#room}`;
  }

  /** The memory that its files take. */
  get usedBytes(): number {
    if (!this.roomPath) return 0;
    const { blocks, bfree, bsize } = statfsSync(this.roomPath);
    return (blocks - bfree) * bsize;
  }

  /** Whether a TCP connection from inside has failed, for whatever reason. */
  get wasRefused(): boolean {
    if (this.#counters === undefined) return false;
    const buffer = Buffer.allocUnsafe(4096);
    const text = buffer.toString('latin1', 0, readSync(this.#counters, buffer, 0, buffer.length, 0));
    const [names = [], values = []] = text.match(/^Tcp: .*/gm)?.map((line) => line.split(' ')) ?? [];
    return Number(values[names.indexOf('AttemptFails')]) > 0;
  }

  close(): void {
    for (const descriptor of [this.#room, this.#counters])
      if (descriptor !== undefined) closeSync(descriptor);
    [this.#room, this.#counters] = [undefined, undefined];
  }

  #complaint(): string {
    const lines = readFileSync(join(this.#plan.root, 'slirp.log'), 'utf8').split('\n');
    return lines.find((line) => line && !line.startsWith('WARNING')) ?? 'it did not say why';
  }
}

/** Empty if the other end closes first. */
async function firstWord(channel: Duplex): Promise<string> {
  const [data = ''] = await Promise.race([
    once(channel, 'data'),
    once(channel, 'close').then(() => []),
  ]).catch(() => []);
  return String(data).trim();
}

const machineFile = (path: string): string[] => {
  try {
    return readFileSync(path, 'utf8').split('\n');
  } catch {
    return [];
  }
};

/** The machine's, such as its search domains, with the one resolver that the sandbox can reach. */
function resolverSettings(): string {
  const kept = machineFile('/etc/resolv.conf').filter((line) => /^\s*(search|domain|options)\s/.test(line));
  return [`nameserver ${virtualNetwork.resolver}`, ...kept, ''].join('\n');
}

/** The machine's names and our own. In a network of its own the sandbox has no IPv6 that leads anywhere. */
export function hostNames(hasOwnNetwork: boolean): string {
  const kept = machineFile('/etc/hosts').filter((line) => !hasOwnNetwork || !/^\s*[\da-f]*:/i.test(line));
  return [`${hasOwnNetwork ? virtualNetwork.machine : '127.0.0.1'} ${machineName}`, ...kept, ''].join('\n');
}
