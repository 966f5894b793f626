import { isDeepStrictEqual } from 'node:util';
import { functionMarks, type Revision } from '../cluster/annotations.ts';
import type { Environment, FissionFunction } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { markAnnotations } from '../cluster/manifest-marks.ts';
import type { Draft } from '../cluster/objects.ts';
import { rolloutOf } from '../cluster/revisions.ts';
import { type CodeDeps, type VettedCode, withVettedCode } from '../code/code-input.ts';
import { applyMergePatch, combinedPatch, type MergePatch } from '../lib/merge-patch.ts';
import { quote, refusal } from '../lib/refusal.ts';
import { isPublic } from '../router/route.ts';
import { quotaUsage } from '../tenants/quota.ts';
import { createWithinQuota, requireRoom } from '../tenants/quota-gate.ts';
import { type ChangeTarget, existing, requireFreeName } from '../tenants/tenant-changes.ts';
import { readBuildSecret } from '../workloads/build-secret.ts';
import type { Caps } from '../workloads/caps.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import type { Languages } from '../workloads/index.ts';
import { deleteFunction } from './changes/deletion.ts';
import { removeLeftovers } from './changes/leftovers.ts';
import { patchFunction } from './changes/writes.ts';
import { configurationPatch } from './configuration/function-configuration.ts';
import { imageIn } from './container-image.ts';
import { automaticEnvironment, automaticName, requireSameLanguage } from './environment-service.ts';
import {
  checkChanges,
  checkNewFunction,
  checkWithinCaps,
  type FunctionChanges,
  type FunctionUpdate,
  isImage,
  mayStartRollout,
  type NewFunction,
} from './function-input.ts';
import * as objects from './function-objects.ts';
import { functionsIn, requireDestinations } from './job-settings.ts';
import { excessProblem, type MemoryBounds, memoryProblem } from './memory.ts';
import { replacingTuning, spelledOut } from './replacement.ts';
import { chosenAfter, withUpdatedCode } from './revisions/code-update.ts';
import { type DeployDeps, deployingPatch, heldRemovals } from './revisions/deploying.ts';
import { createPackage, movePackages } from './revisions/package-writer.ts';
import { checkPast, type FunctionPast, withPast } from './revisions/past-revisions.ts';
import { type RevisionDeps, requireRevision } from './revisions/revision-service.ts';
import { RolloutFailure } from './revisions/rollout-step.ts';
import { foundingPatch, startingPatch } from './revisions/rollouts.ts';
import { checkRouteChange, outcomeOf, routeChangeIn } from './routes/route-change.ts';
import { firstRoute, routeMeant } from './routes/style-routes.ts';

export interface FunctionServiceDeps extends RevisionDeps, DeployDeps, CodeDeps {
  readonly languages: Languages;
  /** For the environments that are made for a language. */
  readonly poolSize: number;
  readonly memoryBounds: MemoryBounds;
}

type Fn = Draft<FissionFunction>;
const patched = <T extends Fn>(fn: T, patch: MergePatch<FissionFunction>): T =>
  applyMergePatch(fn, patch) as T;

/**
 * Creates, updates and deletes functions. Each change stores its code, and then makes one write to the
 * Function that holds all that it wants. The reconciler does the rest, and the caller waits for that.
 */
export class FunctionService {
  readonly #deps: FunctionServiceDeps;

  constructor(deps: FunctionServiceDeps) {
    this.#deps = deps;
  }

  /** With `check`, code that needs no build and fails to load leaves no function. */
  async create(tenant: ChangeTarget, input: NewFunction, author: string): Promise<FissionFunction> {
    const { caches, limits, clock, reconciler } = this.#deps;
    const { name } = input;
    checkNewFunction(tenant.name, input, limits);
    requireDestinations(functionsIn(caches, tenant.name), name, input.jobSettings);
    checkWithinCaps(input, this.#capsOf(tenant));
    this.#requireRoomFor(tenant, input.memory, isImage(input));
    await this.requireSupport(input);
    let uid: string | undefined;

    const write = async (code: VettedCode | undefined): Promise<void> => {
      const { fn: bare, environment } = await this.#draft(tenant, input);
      const pendingRoute = firstRoute(bare, input, code?.style);
      const routed = patched(bare, {
        metadata: { annotations: functionMarks.write({ creating: true, pendingRoute }) },
      });
      requireRoom(caches, tenant.name, [kinds.function]);
      checkRouteChange(caches, routed, pendingRoute);
      if (code?.buildSecret) await readBuildSecret(this.#deps.cluster, tenant.name, code.buildSecret);

      await this.#provide(tenant, environment);
      const pkg = code && (await createPackage(this.#deps, tenant, routed, code));
      const content = pkg ? { package: pkg.name } : { package: '', image: imageIn(routed.spec.podspec) };
      const first: Revision = {
        number: 1,
        ...content,
        entrypoint: code?.entrypoint ?? '',
        chosen: chosenAfter(input),
        author,
        at: new Date(clock.now()).toISOString(),
      };
      const fn = patched(routed, foundingPatch(caches, routed, [first], first));
      const whole = input.check ? patched(fn, startingPatch(caches, fn, first, {})) : fn;
      uid = (await createWithinQuota(this.#deps, kinds.function, whole)).metadata.uid;
    };
    const environment = this.#environmentFor(tenant, input);
    const target = { tenantUid: tenant.uid, environment, entrypoint: input.entrypoint?.trim() };
    try {
      await withVettedCode(this.#deps, input, target, (code) =>
        reconciler.change(tenant, name, {
          whileSuspended: 'refused',
          awaitsRollout: true,
          write: () => write(code),
        }),
      );
    } catch (error) {
      if (error instanceof RolloutFailure) await this.#delete(tenant, name, (fn) => fn.metadata.uid === uid);
      throw error;
    }
    return existing(caches.functions, tenant, name);
  }

  /** Creates a function with the revisions that it had elsewhere, and with no route. */
  async recreate(tenant: ChangeTarget, input: NewFunction, past: FunctionPast): Promise<void> {
    const { caches, limits, clock, reconciler } = this.#deps;
    checkNewFunction(tenant.name, input, limits, { codeFollows: true });
    checkPast(past, isImage(input), clock.now());
    await this.requireSupport(input);
    const write = async (): Promise<void> => {
      const { fn, environment } = await this.#draft(tenant, input);
      await this.#provide(tenant, environment);
      const packageNames = new Map<number, string>();
      for (const { number, entrypoint, withCode } of past.revisions) {
        await withCode((given) => {
          checkChanges(tenant.name, { ...given, entrypoint }, false, limits);
          const target = { tenantUid: tenant.uid, environment, entrypoint, isSettled: true };
          return withVettedCode(this.#deps, { ...given, deployedBefore: true }, target, async (code) => {
            if (code) packageNames.set(number, (await createPackage(this.#deps, tenant, fn, code)).name);
          });
        });
      }
      await createWithinQuota(this.#deps, kinds.function, withPast(caches, fn, past, packageNames));
    };
    await reconciler.change(tenant, input.name, { whileSuspended: 'refused', write });
  }

  /** Settings and new values apply at once, whatever becomes of code that comes with them. Memory goes with the code. */
  async update(
    tenant: ChangeTarget,
    name: string,
    given: FunctionUpdate,
    author: string,
  ): Promise<FissionFunction> {
    const { cluster, caches, limits, clock, reconciler, turns } = this.#deps;
    const before = existing(caches.functions, tenant, name);
    const ofImage = settingsOf(before).executor === 'container';
    checkChanges(tenant.name, given, ofImage, limits);
    requireDestinations(functionsIn(caches, tenant.name), name, given.jobSettings);
    checkWithinCaps(given, this.#capsOf(tenant));
    this.#requireRoomFor(tenant, given.memory, ofImage);
    const remarks: string[] = [];

    const write = async (code: VettedCode | undefined): Promise<void> => {
      const stored = existing(caches.functions, tenant, name);
      const current = caches.environments.get(tenant.name, stored.spec.environment.name);
      const environment = this.#environmentFor(tenant, given);
      if (environment) requireSameLanguage(current, environment, given);
      const moving: MergePatch<FissionFunction> = environment
        ? { spec: { environment: { namespace: tenant.name, name: environment.metadata.name } } }
        : {};
      const fn = patched(stored, moving);
      const changes = spelledOut(fn, given);
      if (fn.metadata.uid !== before.metadata.uid)
        throw refusal('CONFLICT', 'The function was deleted and created again meanwhile.', 'name');
      requireRevision(caches, fn, changes.expectedRevision);
      const meant = { ...changes, ...routeMeant(caches, fn, changes, code?.style) };
      const route = routeChangeIn(meant);
      if (route) checkRouteChange(caches, fn, route);
      if (code?.buildSecret) await readBuildSecret(cluster, tenant.name, code.buildSecret);
      const whole = await configurationPatch(cluster, fn, changes);
      const settings = changes.replace
        ? replacingTuning(fn, this.#freshLike(tenant, fn, changes, environment))
        : objects.functionPatch(fn, changes, clock.now());
      const marking = { metadata: { annotations: markAnnotations(changes, fn) } };
      await this.#provide(tenant, environment);
      const deploying = await deployingPatch(this.#deps, { tenant, fn, changes: meant, code, author });
      const kept = heldRemovals(fn, patched(fn, deploying));
      const tuning = combinedPatch(
        combinedPatch(moving, settings),
        kept ? await configurationPatch(cluster, fn, changes, kept) : whole,
      );
      if (kept) remarks.push(`The previous code keeps ${Object.values(kept).flat().map(quote).join(', ')}.`);
      if (!isDeepStrictEqual(patched(stored, tuning), stored))
        remarks.push(
          'The changes to settings and configuration have been made, and apply to the previous code.',
        );
      if (rolloutOf(patched(fn, deploying))?.spec.resources)
        remarks.push('Its memory limit stays as it was.');
      const own = route?.public === false ? outcomeOf(caches, fn, route).before : undefined;
      if (own && isPublic(own)) remarks.push('Its route has been made private.');
      if (environment) await movePackages(this.#deps, fn);
      await patchFunction(this.#deps, stored, [tuning, marking, deploying].reduce(combinedPatch));
    };
    const changes = spelledOut(before, given);
    try {
      await withUpdatedCode(this.#deps, tenant, before, changes, (code, reusedRevision) => {
        const awaitsRollout = code !== undefined || mayStartRollout(changes);
        const change = (): Promise<void> =>
          reconciler.change(tenant, name, {
            whileSuspended: 'refused',
            awaitsRollout,
            write: () => {
              // Stored source must not undo a deploy that has come since it was read.
              requireRevision(caches, existing(caches.functions, tenant, name), reusedRevision);
              return write(code);
            },
          });
        return awaitsRollout && changes.check !== false ? turns.take(tenant, name, change) : change();
      });
    } catch (error) {
      if (!(error instanceof RolloutFailure) || remarks.length === 0) throw error;
      const message = [error.message, ...remarks].join('\n');
      throw new RolloutFailure([{ code: error.code, message }]);
    }
    return existing(caches.functions, tenant, name);
  }

  /** Refuses what a create would refuse whatever its code, its tenant's terms and that tenant's other objects. */
  checkSettings(namespace: string, input: NewFunction): void {
    checkNewFunction(namespace, input, this.#deps.limits, { codeFollows: true });
    requireDestinations(() => true, input.name, input.jobSettings);
  }

  /** Refuses a language, or a container image, that this server cannot run. */
  async requireSupport(input: NewFunction): Promise<void> {
    const { language } = input;
    const runtime = isImage(input) ? 'container' : language;
    const unsupported = runtime && (await this.#deps.languages.unsupported(runtime));
    if (unsupported) throw refusal('UNSUPPORTED', unsupported, language ? 'language' : 'image');
  }

  /** Why a new function could not have its memory limit under this quota of `limits.memory`, if it could not. */
  memoryProblemOf(input: FunctionChanges, quota: string | undefined): string | undefined {
    const wish = { memory: input.memory, hasFetcher: !isImage(input) };
    return memoryProblem(input.memory) ?? excessProblem(wish, quota, this.#deps.memoryBounds);
  }

  /** Deletes the function with its packages and schedules, and takes it out of its routes. Resolves to what is gone. */
  delete(tenant: ChangeTarget, name: string): Promise<FissionFunction> {
    return this.#delete(tenant, name, () => true);
  }

  /** Removes at once whatever changes that were cut short have left in the namespace. */
  async removeLeftovers(tenant: ChangeTarget): Promise<void> {
    const { reconciler } = this.#deps;
    for (const name of reconciler.namesIn(tenant.name))
      await reconciler.change(tenant, name, {
        whileSuspended: 'allowed',
        write: () => removeLeftovers(this.#deps, tenant, name),
      });
  }

  async #delete(
    tenant: ChangeTarget,
    name: string,
    when: (fn: FissionFunction) => boolean,
  ): Promise<FissionFunction> {
    const { caches, reconciler } = this.#deps;
    let fn!: FissionFunction;
    const write = async (): Promise<void> => {
      fn = existing(caches.functions, tenant, name);
      if (when(fn)) await deleteFunction(this.#deps, tenant, fn);
    };
    await reconciler.change(tenant, name, { whileSuspended: 'allowed', write });
    return fn;
  }

  #capsOf({ name }: ChangeTarget): Caps {
    return this.#deps.records.get(name)?.limits ?? {};
  }

  #requireRoomFor(tenant: ChangeTarget, memory: string | undefined, ofImage: boolean): void {
    if (!memory) return;
    const { caches, memoryBounds } = this.#deps;
    const quota = quotaUsage(caches, tenant.name).find(({ resource }) => resource === 'limits.memory');
    const problem = excessProblem({ memory, hasFetcher: !ofImage }, quota?.limit, memoryBounds);
    if (problem) throw refusal('QUOTA_EXCEEDED', problem, 'memory');
  }

  /** Clears the way for a new function, and drafts it without its code. */
  async #draft(
    tenant: ChangeTarget,
    input: NewFunction,
  ): Promise<{ fn: Draft<FissionFunction>; environment: Draft<Environment> | undefined }> {
    const { cluster, caches, clock } = this.#deps;
    requireFreeName(caches.functions, tenant, input.name);
    await removeLeftovers(this.#deps, tenant, input.name);
    const environment = this.#environmentFor(tenant, input);
    const bare = objects.functionDraft(tenant.name, input, environment, clock.now(), this.#capsOf(tenant));
    return { fn: patched(bare, await configurationPatch(cluster, bare, input)), environment };
  }

  /** A new function with these settings, in the place of this one. */
  #freshLike(
    tenant: ChangeTarget,
    fn: Fn,
    changes: FunctionUpdate,
    movedTo: Draft<Environment> | undefined,
  ): Fn {
    const { caches, clock } = this.#deps;
    const environment =
      settingsOf(fn).executor === 'container'
        ? undefined
        : (movedTo ?? existing(caches.environments, tenant, fn.spec.environment.name, 'environment'));
    const input = { ...changes, name: fn.metadata.name };
    return objects.functionDraft(tenant.name, input, environment, clock.now(), this.#capsOf(tenant));
  }

  async #provide(tenant: ChangeTarget, environment: Draft<Environment> | undefined): Promise<void> {
    if (environment && !this.#deps.caches.environments.get(tenant.name, environment.metadata.name))
      await createWithinQuota(this.#deps, kinds.environment, environment);
  }

  /** The environment that a new function will use, which may be one that is yet to be created. */
  #environmentFor(
    tenant: ChangeTarget,
    { language, environment }: Pick<NewFunction, 'language' | 'environment'>,
  ): Draft<Environment> | undefined {
    const { caches, poolSize } = this.#deps;
    if (environment !== undefined) return existing(caches.environments, tenant, environment, 'environment');
    if (!language) return undefined;
    return (
      caches.environments.get(tenant.name, automaticName(language)) ??
      automaticEnvironment(tenant.name, language, poolSize)
    );
  }
}
