import type { Logger } from 'pino';
import type { Environment, FissionFunction, Package } from '../cluster/fission.ts';
import { failedWith } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Draft } from '../cluster/objects.ts';
import { type CodeDeps, type VettedCode, withVettedCode } from '../code/code-input.ts';
import { messageOf } from '../lib/errors.ts';
import { Listeners } from '../lib/listeners.ts';
import { applyMergePatch, combinedPatch, type MergePatch } from '../lib/merge-patch.ts';
import { refusal } from '../lib/refusal.ts';
import { createWithinQuota, type QuotaDeps, requireRoom } from '../tenants/quota-gate.ts';
import {
  type ChangeTarget,
  changeTenant,
  existing,
  requireFreeName,
  type TenantChangeDeps,
} from '../tenants/tenant-changes.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import type { Languages } from '../workloads/index.ts';
import { configurationPatch } from './configuration/function-configuration.ts';
import { automaticEnvironment, automaticName } from './environment-service.ts';
import {
  checkChanges,
  checkNewFunction,
  type FunctionChanges,
  isImage,
  type NewFunction,
} from './function-input.ts';
import * as objects from './function-objects.ts';
import { patchFunction } from './function-writes.ts';
import { deleteFunction, type LastChange, type LeftoverDeps, removeLeftovers } from './leftovers.ts';
import { createPackage } from './revisions/package-writer.ts';
import { checkPast, type FunctionPast, pastPatch } from './revisions/past-revisions.ts';
import { requireRevision } from './revisions/revision-service.ts';
import { deployingPatch, entrypointPatch, wantedRevision } from './revisions/revisions.ts';
import { requireFreeRoute } from './routes/function-route.ts';
import { changeRoute } from './routes/route-change.ts';

export interface FunctionServiceDeps extends TenantChangeDeps, LeftoverDeps, QuotaDeps, CodeDeps {
  readonly languages: Languages;
  /** For the environments that are made for a language. */
  readonly poolSize: number;
}

/**
 * Creates, updates and deletes functions. Each is several objects, and the Function is what makes the
 * change count: what we make for it is written before it and deleted after it, by `removeLeftovers`.
 */
export class FunctionService {
  readonly #log: Logger;
  readonly #deps: FunctionServiceDeps;
  readonly #interruptions: Listeners<[namespace: string]>;

  constructor(log: Logger, deps: FunctionServiceDeps) {
    this.#log = log;
    this.#deps = deps;
    this.#interruptions = new Listeners((err) => log.error({ err }, 'an interruption listener failed'));
  }

  async create(tenant: ChangeTarget, input: NewFunction, author: string): Promise<FissionFunction> {
    const { caches, limits } = this.#deps;
    const { name } = input;
    checkNewFunction(tenant.name, input, limits);
    await this.#requireSupport(input);
    const entrypoint = input.entrypoint?.trim() ?? '';

    const write = async (code: VettedCode | undefined): Promise<FissionFunction> => {
      const { fn, environment } = await this.#draft(tenant, input);
      const trigger = objects.functionTriggerDraft(tenant.name, name, input);
      requireFreeRoute(caches, trigger);
      requireRoom(caches, tenant.name, [kinds.function, kinds.httpTrigger]);

      await this.#provide(tenant, environment);
      const deploying = code ? await this.#deploy(tenant, fn, code, entrypoint, author) : {};
      await createWithinQuota(this.#deps, kinds.httpTrigger, trigger);
      return createWithinQuota(this.#deps, kinds.function, applyMergePatch(fn, deploying) as typeof fn);
    };
    const target = { environment: this.#environmentFor(tenant, input), entrypoint };
    return withVettedCode(this.#deps, input, target, (code) =>
      this.#change(tenant, name, 'refused', () => write(code)),
    );
  }

  /** Creates a function with the revisions that it had elsewhere, and with no route. */
  async recreate(tenant: ChangeTarget, input: NewFunction, past: FunctionPast): Promise<FissionFunction> {
    const { limits, clock } = this.#deps;
    checkNewFunction(tenant.name, input, limits, { codeFollows: true });
    checkPast(past, isImage(input), clock.now());
    await this.#requireSupport(input);
    return this.#change(tenant, input.name, 'refused', async () => {
      const { fn, environment } = await this.#draft(tenant, input);
      await this.#provide(tenant, environment);
      const packages = new Map<number, Package>();
      for (const { number, entrypoint, withCode } of past.revisions) {
        await withCode((given) => {
          checkChanges(tenant.name, { ...given, entrypoint }, false, limits);
          return withVettedCode(this.#deps, given, { environment, entrypoint }, async (code) => {
            if (code) packages.set(number, await createPackage(this.#deps, tenant, fn, code));
          });
        });
      }
      const whole = applyMergePatch(fn, pastPatch(past, packages)) as typeof fn;
      return createWithinQuota(this.#deps, kinds.function, whole);
    });
  }

  async update(
    tenant: ChangeTarget,
    name: string,
    changes: FunctionChanges & { readonly expectedRevision?: number },
    author: string,
  ): Promise<FissionFunction> {
    const { cluster, caches, limits, clock } = this.#deps;
    const before = existing(caches.functions, tenant, name);
    checkChanges(tenant.name, changes, settingsOf(before).executor === 'container', limits);
    const entrypointFor = (fn: FissionFunction): string =>
      changes.entrypoint?.trim() ??
      wantedRevision(caches, fn)?.entrypoint ??
      fn.spec.package.functionName ??
      '';

    const write = async (code: VettedCode | undefined): Promise<FissionFunction> => {
      await removeLeftovers(this.#deps, tenant, name);
      const fn = existing(caches.functions, tenant, name);
      if (fn.metadata.uid !== before.metadata.uid)
        throw refusal('CONFLICT', 'The function was deleted and created again meanwhile.', 'name');
      requireRevision(caches, fn, changes.expectedRevision);
      const tuning = combinedPatch(
        objects.functionPatch(fn, changes, clock.now()),
        await configurationPatch(cluster, fn, changes),
      );
      const ofCode = code
        ? await this.#deploy(tenant, fn, code, entrypointFor(fn), author)
        : changes.entrypoint !== undefined && entrypointPatch(caches, fn, entrypointFor(fn));
      const ofRoute = await changeRoute(this.#deps, fn, changes);
      return patchFunction(cluster, fn, [tuning, ofCode || {}, ofRoute].reduce(combinedPatch));
    };
    const environment = caches.environments.get(tenant.name, before.spec.environment.name);
    return withVettedCode(this.#deps, changes, { environment, entrypoint: entrypointFor(before) }, (code) =>
      this.#change(tenant, name, 'refused', () => write(code)),
    );
  }

  /** Deletes the function with its triggers and packages, provided that `when` holds for it by then. */
  delete(
    tenant: ChangeTarget,
    name: string,
    when: (fn: FissionFunction) => boolean = () => true,
  ): Promise<void> {
    return this.#change(tenant, name, 'allowed', async () => {
      const fn = existing(this.#deps.caches.functions, tenant, name);
      if (when(fn)) await deleteFunction(this.#deps, tenant, fn);
    });
  }

  /** Called with a namespace in which a failure of the store may have left something for `tidy`. */
  onInterrupted(listener: (namespace: string) => void, until: AbortSignal): void {
    this.#interruptions.add(listener, until);
  }

  /** Cleans up after a change that a crash or an outage cut short. */
  tidy(tenant: ChangeTarget, name: string): Promise<void> {
    return changeTenant(this.#deps, tenant, 'allowed', () => removeLeftovers(this.#deps, tenant, name));
  }

  #change<T>(
    tenant: ChangeTarget,
    name: string,
    whileSuspended: 'allowed' | 'refused',
    change: () => Promise<T>,
  ): Promise<T> {
    const cleanUp = (lastChange: LastChange): Promise<void> =>
      removeLeftovers(this.#deps, tenant, name, lastChange).catch((error: unknown) => {
        const about = { tenant: tenant.name, function: name, error: messageOf(error) };
        this.#log.warn(about, 'leftovers remain');
        this.#interruptions.emit(tenant.name);
      });
    return changeTenant(this.#deps, tenant, whileSuspended, async () => {
      try {
        const result = await change();
        await cleanUp('succeeded');
        return result;
      } catch (error) {
        // A write that got no answer may have landed, unknown to the caches.
        if (failedWith(error, 'Unavailable')) this.#interruptions.emit(tenant.name);
        await cleanUp('in doubt');
        throw error;
      }
    });
  }

  async #requireSupport(input: NewFunction): Promise<void> {
    const { language } = input;
    const runtime = isImage(input) ? 'container' : language;
    const unsupported = runtime && (await this.#deps.languages.unsupported(runtime));
    if (unsupported) throw refusal('UNSUPPORTED', unsupported, language ? 'language' : 'image');
  }

  /** Clears the way for a new function, and drafts it without its code. */
  async #draft(
    tenant: ChangeTarget,
    input: NewFunction,
  ): Promise<{ fn: Draft<FissionFunction>; environment: Draft<Environment> | undefined }> {
    const { cluster, caches, clock } = this.#deps;
    await removeLeftovers(this.#deps, tenant, input.name);
    requireFreeName(caches.functions, tenant, input.name);
    const environment = this.#environmentFor(tenant, input);
    const bare = objects.functionDraft(tenant.name, input, environment, clock.now());
    const fn = applyMergePatch(bare, await configurationPatch(cluster, bare, input)) as typeof bare;
    return { fn, environment };
  }

  async #provide(tenant: ChangeTarget, environment: Draft<Environment> | undefined): Promise<void> {
    if (environment && !this.#deps.caches.environments.get(tenant.name, environment.metadata.name))
      await createWithinQuota(this.#deps, kinds.environment, environment);
  }

  /** The environment that a new function will use, which may be one that is yet to be created. */
  #environmentFor(
    tenant: ChangeTarget,
    { language, environment }: NewFunction,
  ): Draft<Environment> | undefined {
    const { caches, poolSize } = this.#deps;
    if (environment !== undefined) return existing(caches.environments, tenant, environment, 'environment');
    if (!language) return undefined;
    return (
      caches.environments.get(tenant.name, automaticName(language)) ??
      automaticEnvironment(tenant.name, language, poolSize)
    );
  }

  /** Writes the code's package, and resolves to the patch that makes it the function's newest revision. */
  async #deploy(
    tenant: ChangeTarget,
    fn: Draft<FissionFunction>,
    code: VettedCode,
    entrypoint: string,
    author: string,
  ): Promise<MergePatch<FissionFunction>> {
    const { caches, clock } = this.#deps;
    const pkg = await createPackage(this.#deps, tenant, fn, code);
    return deployingPatch(caches, fn, pkg, { entrypoint, author, at: new Date(clock.now()).toISOString() });
  }
}
