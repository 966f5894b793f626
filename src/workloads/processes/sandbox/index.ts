// The sandbox of the embedded backend. Bubblewrap shows code only the files that it needs, and an enclosure around
// that bounds what it writes and filters its network. Each layer is used only once it has been seen to work on this
// machine, and one that does not work never costs the layers inside it.
import { readFile } from 'node:fs/promises';
import type { Logger } from 'pino';
import { finishesWithin, systemClock } from '../../../lib/clock.ts';
import { StartError } from '../../../lib/errors.ts';
import { packageFile } from '../../../lib/package-root.ts';
import { pathsOfProgram } from '../interpreters.ts';
import { findProgram, type Variables } from '../programs.ts';
import { TenantProcess } from '../tenant-process.ts';
import { Workspace } from '../workspace.ts';
import { Sandbox, type SandboxSettings, type SandboxTools } from './sandbox.ts';

export interface SandboxOutcome {
  readonly sandbox?: Sandbox;
  /** Why functions run without the whole sandbox, and what would mend that. */
  readonly problem?: string;
}

export interface Machine {
  readonly log: Logger;
  readonly variables: Variables;
  readonly scratch: string;
}

const trialLimitMs = 30_000;

export async function openSandbox(settings: SandboxSettings, machine: Machine): Promise<SandboxOutcome> {
  if (settings.sandbox === 'off') return { problem: 'TENANTRY_SANDBOX is off' };
  const outcome = await bestSandbox(settings, machine);
  if (settings.sandbox === 'required' && outcome.problem)
    throw new StartError(`TENANTRY_SANDBOX is required, but ${outcome.problem}.`);
  return outcome;
}

async function bestSandbox(settings: SandboxSettings, machine: Machine): Promise<SandboxOutcome> {
  if (process.platform !== 'linux') return { problem: 'the sandbox needs Linux' };
  const closesNetwork = settings.egressAllow !== 'all';
  const { PATH = '' } = machine.variables;
  const [bwrap, slirp4netns, mount] = ['bwrap', 'slirp4netns', 'mount'].map((name) =>
    findProgram(name, { PATH }),
  );
  // An ordinary user's PATH often lacks the folders of the system's programs.
  const nft = findProgram('nft', { PATH: `${PATH}:/usr/sbin:/sbin` });
  const packages = { bubblewrap: bwrap, ...(closesNetwork && { slirp4netns, nftables: nft }) };
  const missing = Object.entries(packages).flatMap(([name, path]) => (path ? [] : name));
  let problem =
    missing.length > 0
      ? `the sandbox needs these packages to be installed: ${missing.join(', ')}`
      : undefined;
  if (!bwrap) return { problem: `${problem}${await appArmorAdvice()}` };

  const enclosure = { bwrap, mount: mount ?? '/bin/mount' };
  const network = closesNetwork && slirp4netns && nft ? { slirp4netns, nft } : undefined;
  /** From the most to the least, each with what it means if that one fails and the next works. */
  const layers: Array<[Omit<SandboxTools, 'bwrap'>, string | undefined] | undefined> = [
    network && [
      { disablesUserns: true, enclosure: { ...enclosure, network } },
      'the sandbox cannot have a network of its own',
    ],
    [{ disablesUserns: true, enclosure }, closesNetwork ? 'the sandbox cannot bound its folders' : undefined],
    [{ disablesUserns: true }, closesNetwork ? 'the sandbox needs bubblewrap 0.8 or later' : undefined],
    [{ disablesUserns: false }, 'bubblewrap cannot start'],
  ];
  for (const [tools, meaning] of layers.filter((layer) => layer !== undefined)) {
    const sandbox = new Sandbox({ bwrap, ...tools }, settings);
    const complaint = await complaintOf(sandbox, machine);
    if (complaint === undefined) return { sandbox, problem };
    if (meaning) problem = `${meaning} (${complaint})${await adviceOn(complaint)}`;
  }
  return { problem };
}

/** Starts Node.js in it, as a host would be started. */
async function complaintOf(sandbox: Sandbox, { log, scratch }: Machine): Promise<string | undefined> {
  const workspace = new Workspace(
    { scratch, sandbox, roomBytes: { host: 2 ** 20, build: 0 } },
    'host',
    'trial',
  );
  let output = '';
  const trial = new TenantProcess({
    workspace,
    interpreter: { paths: pathsOfProgram(process.execPath), searchPath: [] },
    command: [process.execPath, '--version'],
    variables: {},
    output: (text) => {
      output += text;
    },
  });
  if (!(await finishesWithin(systemClock, trialLimitMs, trial.closed))) trial.kill('it hung');
  const { succeeded, how } = await trial.closed;
  await workspace.remove(log);
  return succeeded ? undefined : output.trim().split('\n', 1).join('').replace(/\.$/, '') || `it ${how}`;
}

async function adviceOn(complaint: string): Promise<string> {
  return complaint.includes('/dev/net/tun') ? '; let this user open /dev/net/tun' : appArmorAdvice();
}

/** Ubuntu, from 24.04, lets an ordinary user's program use a user namespace only if a profile allows it. */
async function appArmorAdvice(): Promise<string> {
  const setting = await readFile('/proc/sys/kernel/apparmor_restrict_unprivileged_userns', 'utf8').catch(
    () => '',
  );
  if (setting.trim() !== '1' || process.getuid?.() === 0) return '';
  const profile = packageFile('deploy/apparmor/tenantry-bwrap');
  return `; on this system bubblewrap also needs an AppArmor profile, so copy ${profile} to /etc/apparmor.d and run "systemctl reload apparmor"`;
}
