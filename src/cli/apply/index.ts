// `tenantry apply`. The server compares a manifest with what it has, and answers with steps, each of which is one
// ordinary mutation. This side sends them, and knows no defaults or rules.
//
// `compare.ts` asks for the steps page by page, and `sources.ts` checks the code that they need. Nothing changes
// until both are through. `run.ts` then decides the order, and `send.ts` sends one step and waits for its effect.
// No state is kept, so an apply that was cut short is finished by the next one's comparison.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { quote } from '../../lib/refusal.ts';
import { TenantPhaseDocument } from '../api/generated/operations.ts';
import { type Client, defaultTenant, tenantOfToken } from '../commands/client.ts';
import { defaultManifests } from '../deploy/well-known.ts';
import { Failure } from '../failure.ts';
import { type ReadManifest, readManifest } from '../manifest/index.ts';
import { agrees } from '../terminal/input.ts';
import { type Consent, compare, differenceOf, type Scope, type Step } from './compare.ts';
import { PatientApi } from './patient-api.ts';
import { Report } from './report.ts';
import { losesKeys, Run, removes } from './run.ts';
import { requireKnown } from './send.ts';
import { Sources } from './sources.ts';
import { subjectOf } from './step-text.ts';

export interface ApplyOptions extends Consent {
  readonly file?: string;
  /** Only as the flag gives it. */
  readonly tenant?: string;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly lint: boolean;
}

export async function apply(hasty: Client, options: ApplyOptions): Promise<void> {
  const api = new PatientApi(hasty.api);
  const client = { ...hasty, api };
  client.shell.outliveReader?.();
  const file = options.file ?? defaultManifests.find((each) => existsSync(resolve(client.shell.cwd, each)));
  if (file === undefined)
    throw new Failure(
      'failed',
      'There is no tenantry.yaml here. Name a manifest with --file, or write a first one with "tenantry init".',
    );
  const manifest = await readManifest(client.shell, file, () => tenantForTopLevel(client, options));
  const scope = scopeOf(manifest, options);
  const report = new Report(client.out, manifest, options.dryRun);
  const sources = new Sources(client, manifest, options);
  const means = { api, manifest, sources };

  async function compareAgain(tenant: string): Promise<Step[]> {
    const tenants = { [tenant]: scope.wanted.tenants?.[tenant] ?? {} };
    const { steps, problems, remarks } = await differenceOf(means, { ...scope.wanted, tenants }, options);
    requireKnown(steps);
    const all = problems.length > 0 ? problems : await sources.check(steps);
    if (all.length > 0) throw new Failure('failed', manifest.describeAll(all).join('\n'));
    if (steps.some((step) => step.compareAgain)) throw new Failure('failed', 'It is no longer served.');
    report.note(remarks);
    return steps;
  }

  try {
    const { steps, problems, remarks } = await compare(means, scope, options);
    requireKnown(steps);
    report.weigh(problems, await sources.check(steps), Object.keys(scope.wanted.tenants ?? {}));
    report.note(remarks);
    report.difference(steps);
    if (options.dryRun) return report.endDryRun(steps);
    if (options.prune && !options.yes) await confirmPrune(client, steps);
    report.start();
    const run = new Run(means, client.out, steps, compareAgain);
    await run.toEnd();
    report.end(run);
  } finally {
    await sources.close();
  }
}

async function tenantForTopLevel(client: Client, { tenant }: ApplyOptions): Promise<string> {
  const name = (tenant ?? defaultTenant(client)) || (await tenantOfToken(client.api));
  // The name is not in the file, so a slip in it must not make a tenant.
  if ((await client.api.query(TenantPhaseDocument, { name })).namespace) return name;
  throw new Failure(
    'notFound',
    `There is no tenant named ${quote(name)}. An admin makes one with "tenantry tenant onboard".`,
  );
}

/** Only the flag narrows a file with `tenants`. A default tenant may be set without its user's noticing. */
function scopeOf({ wanted, listsTenants, describe }: ReadManifest, options: ApplyOptions): Scope {
  const needsName = options.prune ? '--prune' : options.adopt && '--adopt';
  if (needsName && wanted.name === undefined) {
    const message = `${needsName} needs the manifest's name, which marks what it owns. Add a line such as "name: platform".`;
    throw new Failure('failed', describe({ path: [], message }));
  }
  // It may be a file that was cut short, so it is not taken to mean that all should go.
  if (options.prune && !listsTenants && !wanted.plans && Object.keys(wanted.tenants ?? {}).length === 0) {
    const message =
      'It has only a name. To prune all that it made, add "functions: {}" for one tenant, or "tenants: {}".';
    throw new Failure('failed', describe({ path: [], message }));
  }
  if (options.tenant === undefined || !listsTenants) return { wanted, hasAllTenants: listsTenants };
  const own = Object.entries(wanted.tenants ?? {}).filter(([name]) => name === options.tenant);
  if (own.length === 0)
    throw new Failure('notFound', `The manifest lists no tenant named ${quote(options.tenant)}.`);
  // Plans are left alone, since other tenants are on them too.
  return { wanted: { name: wanted.name, tenants: Object.fromEntries(own) }, hasAllTenants: false };
}

async function confirmPrune({ shell, out }: Client, steps: readonly Step[]): Promise<void> {
  if (!shell.stdin.isTTY) return;
  const going = steps.filter((step) => removes(step) || losesKeys(step));
  const revived = steps.filter((step) => step.compareAgain);
  if (going.length + revived.length === 0) return;
  out.stderr.lines([
    'The prune removes:',
    ...going.map((step) => `  ${removes(step) ? '' : 'keys of '}${subjectOf(step)}`),
    ...revived.map(({ name }) => `  whatever the manifest made in ${name} and no longer lists`),
  ]);
  if (!(await agrees(shell, 'Go on?'))) throw new Failure('failed', 'Cancelled. Nothing has changed.');
}
