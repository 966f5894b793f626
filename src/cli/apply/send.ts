import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '../../lib/refusal.ts';
import type { Api, Operation } from '../api/api.ts';
import {
  BuildOutputDocument,
  CreateFunctionDocument,
  DeploymentDocument,
  type DeploymentFragment,
  type ProblemFragment,
  TenantPhaseDocument,
  UpdateFunctionDocument,
} from '../api/generated/operations.ts';
import { LoadFailure } from '../api/refusals.ts';
import { awaitRevision, whatServes } from '../deploy/rollout.ts';
import { Failure } from '../failure.ts';
import type { ReadManifest } from '../manifest/index.ts';
import type { Step } from './compare.ts';
import type { Sources } from './sources.ts';

type Mutation<Payload, Input> = Operation<
  Record<string, Payload & { userErrors: ProblemFragment[] }>,
  { input: Input }
>;

const deploys = new Map<string, Mutation<{ function: DeploymentFragment | null }, never>>([
  ['createFunction', CreateFunctionDocument],
  ['updateFunction', UpdateFunctionDocument],
]);

/** The server's answer only chooses among these, and none of its text becomes part of a query. */
const others = new Map(
  [
    ...['setPlan', 'deletePlan', 'onboardTenant', 'updateTenant', 'retireTenant'],
    ...['createEnvironment', 'updateEnvironment', 'deleteEnvironment', 'deleteFunction'],
    ...['setSecret', 'deleteSecret', 'setConfigMap', 'deleteConfigMap', 'addDomain', 'removeDomain'],
    ...['createHttpTrigger', 'updateHttpTrigger', 'deleteHttpTrigger'],
    ...['createTimeTrigger', 'updateTimeTrigger', 'deleteTimeTrigger'],
  ].map((name) => {
    const title = name.charAt(0).toUpperCase() + name.slice(1);
    const text = `mutation ${title}($input: ${title}Input!) { ${name}(input: $input) { userErrors { code message } } }`;
    return [name, text as Mutation<object, object>];
  }),
);

/** For a tenant to be served or detached, and for code to be checked. A build has the server's own limit. */
const waitSeconds = 300;
const maxLogLines = 40;

const isTenantWait = ({ kind, action }: Step): boolean => kind === 'TENANT' && action === 'WAIT';

export function requireKnown(steps: readonly Step[]): void {
  const unknown = steps.find(
    (step) => !isTenantWait(step) && !deploys.has(step.mutation) && !others.has(step.mutation),
  );
  if (!unknown) return;
  const message = `The server asks for ${quote(unknown.mutation)}, which this version of tenantry does not know.`;
  throw new Failure('failed', `${message} Upgrade it to the server's version.`);
}

export interface Means {
  readonly api: Api;
  readonly manifest: ReadManifest;
  readonly sources: Sources;
}

/** Resolves once the step has taken effect, and to the function if it deployed one. */
export async function send(means: Means, step: Step): Promise<DeploymentFragment | undefined> {
  const { api, manifest, sources } = means;
  const input = { ...(step.input as object), ...(step.needsCode && (await sources.codeFor(step))) };
  const deploy = deploys.get(step.mutation);
  if (deploy) {
    const written = await api.change(deploy, input as never).catch(async (error: unknown) => {
      if (!(error instanceof LoadFailure)) throw error;
      const answer = await api.query(DeploymentDocument, { namespace: step.tenant ?? '', name: step.name });
      throw answer.function
        ? new Failure('failed', `${error.message}\n${whatServes(answer.function)}`)
        : error;
    });
    return rolledOut(api, written.function);
  }
  const operation = others.get(step.mutation);
  if (operation) await api.change(operation, withValues(manifest, step, input));
  if (step.kind === 'TENANT') await awaitTenant(api, step);
  return undefined;
}

function withValues(manifest: ReadManifest, { tenant, name, neededKeys }: Step, input: object): object {
  if (neededKeys.length === 0) return input;
  const { entries = [] } = input as { entries?: unknown[] };
  const added = neededKeys.map((key) => {
    const value = manifest.secretValue(tenant ?? '', name, key);
    // An entry without a value would remove the key.
    if (value === undefined) throw new Failure('failed', `The manifest has no value for ${quote(key)}.`);
    return { key, value };
  });
  return { ...input, entries: [...entries, ...added] };
}

async function rolledOut(api: Api, written: DeploymentFragment): Promise<DeploymentFragment> {
  const fn = await checked(api, written).catch(async (error: unknown) => {
    if (!(error instanceof Failure) || error.kind !== 'failed') throw error;
    const answer = await api.query(BuildOutputDocument, {
      namespace: written.namespace.name,
      name: written.name,
    });
    const build = answer.function?.latestPackage;
    if (build?.buildStatus !== 'FAILED' || !build.buildLog) throw error;
    const lines = build.buildLog.trimEnd().split(/\r*\n|\r/);
    const title = lines.length > maxLogLines ? "The end of the build's log:" : "The build's log:";
    throw new Failure('failed', `${error.message}\n${[title, ...lines.slice(-maxLogLines)].join('\n  ')}`);
  });
  if (fn.status === 'FAILED') throw new Failure('failed', `It cannot run: ${fn.statusMessage}`);
  return fn;
}

/** The mutation does not wait for a check that an earlier apply began, or for one that has no instance yet. */
async function checked(api: Api, written: DeploymentFragment): Promise<DeploymentFragment> {
  const { name, revision } = written;
  const revisionIn = (fn: DeploymentFragment) => fn.revisions.find(({ number }) => number === revision);
  let fn = await awaitRevision(api, written);
  const deadline = performance.now() + waitSeconds * 1000;
  while (revisionIn(fn)?.state === 'CHECKING') {
    if (performance.now() > deadline)
      throw new Failure('failed', `Its code is unchecked after ${waitSeconds} s. ${fn.statusMessage ?? ''}`);
    await sleep(200, undefined, { signal: api.signal });
    const now = (await api.query(DeploymentDocument, { namespace: written.namespace.name, name })).function;
    if (!now)
      throw new Failure(
        'failed',
        'It is gone, as a new function is if its code fails to load. Apply again to see why.',
      );
    fn = now;
  }
  const { state, error } = revisionIn(fn) ?? {};
  if (state === 'FAILED') throw new Failure('failed', `${error}\n${whatServes(fn)}`);
  return fn;
}

async function awaitTenant(api: Api, { name, action }: Step): Promise<void> {
  const goal = action === 'DETACH' ? 'REMOVED' : 'ACTIVE';
  const deadline = performance.now() + waitSeconds * 1000;
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, 500)) {
    const { namespace } = await api.query(TenantPhaseDocument, { name });
    const { phase = 'REMOVED', lastError } = namespace ?? {};
    if (phase === goal) return;
    const advice = `The server keeps trying. See: tenantry tenant watch ${name}`;
    if (goal === 'ACTIVE' && phase === 'FAILED' && lastError)
      throw new Failure('failed', `It has failed: ${lastError}\n${advice}`);
    if (performance.now() > deadline)
      throw new Failure('failed', `It is still ${phase} after ${waitSeconds} s. ${advice}`);
    await sleep(pauseMs, undefined, { signal: api.signal });
  }
}
