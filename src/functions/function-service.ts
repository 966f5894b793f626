import type { Environment, FissionFunction, HttpTrigger, Package } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Draft, DraftMeta } from '../cluster/objects.ts';
import type { Basics } from '../lib/basics.ts';
import { messageOf } from '../lib/errors.ts';
import { applyMergePatch, type MergePatch, replacingPatch } from '../lib/json.ts';
import { quote, type Refusal, refusal } from '../lib/refusal.ts';
import type { NamespaceRecord } from '../tenants/record.ts';
import type { Workloads } from '../workloads/workloads.ts';
import {
  checkChanges,
  checkNewFunction,
  type FunctionChanges,
  type FunctionLimits,
  type NewFunction,
} from './function-input.ts';
import * as objects from './function-objects.ts';
import { deletePackage, type LeftoverParts, removeLeftovers, unusedPackages } from './leftovers.ts';
import { createWithinQuota, type QuotaParts, requireRoom } from './quota-gate.ts';
import { requireFreeRoute, triggerOf } from './routes.ts';
import { changeTenant, type TenantChangeParts } from './tenant-changes.ts';

export interface FunctionServiceParts
  extends TenantChangeParts,
    LeftoverParts,
    QuotaParts,
    Pick<Basics, 'log'> {
  readonly workloads: Pick<Workloads, 'unsupported'>;
  readonly limits: FunctionLimits;
  /** For the environments that are made for a language. */
  readonly poolSize: number;
}

export function noSuchFunction(name: string): Refusal {
  return refusal('NOT_FOUND', `There is no function named ${quote(name)}.`, 'name');
}

/**
 * Creates, updates and deletes functions. Each is several objects, and the Function is what makes the
 * change count: it is written last and deleted first, and `removeLeftovers` sees to the rest.
 */
export class FunctionService {
  readonly #parts: FunctionServiceParts;

  constructor(parts: FunctionServiceParts) {
    this.#parts = parts;
  }

  async create(tenant: NamespaceRecord, input: NewFunction): Promise<FissionFunction> {
    const { caches, limits, workloads, clock } = this.#parts;
    const { name, language } = input;
    checkNewFunction(tenant.name, input, limits);
    const unsupported = language && workloads.unsupported(language);
    if (unsupported) throw refusal('UNSUPPORTED', unsupported, 'language');

    return this.#change(tenant, name, 'refused', async () => {
      if (caches.functions.get(tenant.name, name)) {
        throw refusal('ALREADY_EXISTS', `There is already a function named ${quote(name)}.`, 'name');
      }
      await removeLeftovers(this.#parts, tenant, name);
      const trigger = objects.triggerDraft(tenant.name, name, input);
      requireFreeRoute(caches, trigger);
      requireRoom(caches, tenant.name, [kinds.function, kinds.package, kinds.httpTrigger]);

      const environment = await this.#environmentFor(tenant, input);
      const fn = { namespace: tenant.name, name };
      const pkg = await this.#createPackage(tenant, fn, environment.metadata.name, input.code ?? '');
      await createWithinQuota(this.#parts, kinds.httpTrigger, trigger);
      return createWithinQuota(
        this.#parts,
        kinds.function,
        objects.functionDraft(input, environment, pkg, clock.now()),
      );
    });
  }

  async update(tenant: NamespaceRecord, name: string, changes: FunctionChanges): Promise<FissionFunction> {
    const { cluster, limits } = this.#parts;
    checkChanges(tenant.name, changes, limits);
    return this.#change(tenant, name, 'refused', async () => {
      const fn = this.#require(tenant, name);
      const pkg =
        changes.code === undefined
          ? undefined
          : await this.#createPackage(tenant, fn.metadata, fn.spec.environment.name, changes.code);
      const undoRoute = await this.#changeRoute(fn, changes);
      try {
        return await cluster.patch(kinds.function, fn.metadata, objects.functionPatch(changes, pkg));
      } catch (error) {
        await undoRoute?.().catch(() => {});
        throw error;
      }
    });
  }

  /** Deletes the function with its triggers and packages, provided that `when` holds for it by then. */
  delete(
    tenant: NamespaceRecord,
    name: string,
    when: (fn: FissionFunction) => boolean = () => true,
  ): Promise<void> {
    const { cluster, caches } = this.#parts;
    return this.#change(tenant, name, 'allowed', async () => {
      const fn = this.#require(tenant, name);
      if (!when(fn)) return;
      // Triggers that we did not make for it would not be known as leftovers, so they go before it.
      for (const cache of [caches.httpTriggers, caches.timeTriggers]) {
        const triggers = cache.in(tenant.name).filter((trigger) => trigger.spec.functionref.name === name);
        for (const trigger of triggers)
          if (!objects.wasMadeFor(trigger, name)) await cluster.delete(cache.kind, trigger.metadata);
      }
      await cluster.delete(kinds.function, fn.metadata);
      await this.#deleteIfUnused(tenant, fn);
    });
  }

  /** Cleans up after a change that a crash cut short. */
  tidy(tenant: NamespaceRecord, name: string): Promise<void> {
    return changeTenant(this.#parts, tenant, 'allowed', () => removeLeftovers(this.#parts, tenant, name));
  }

  #change<T>(
    tenant: NamespaceRecord,
    name: string,
    whileSuspended: 'allowed' | 'refused',
    change: () => Promise<T>,
  ): Promise<T> {
    return changeTenant(this.#parts, tenant, whileSuspended, () =>
      change().finally(() =>
        // They harm nothing meanwhile, and the next change or start tries again.
        removeLeftovers(this.#parts, tenant, name).catch((error: unknown) =>
          this.#parts.log.warn(
            { tenant: tenant.name, function: name, error: messageOf(error) },
            'leftovers remain',
          ),
        ),
      ),
    );
  }

  #require(tenant: NamespaceRecord, name: string): FissionFunction {
    const fn = this.#parts.caches.functions.get(tenant.name, name);
    if (!fn) throw noSuchFunction(name);
    return fn;
  }

  async #environmentFor(
    tenant: NamespaceRecord,
    { language, environment = '' }: NewFunction,
  ): Promise<Environment> {
    const { caches, poolSize } = this.#parts;
    const found = caches.environments.get(
      tenant.name,
      language ? objects.environmentName(language) : environment,
    );
    if (found) return found;
    if (!language)
      throw refusal('NOT_FOUND', `There is no environment named ${quote(environment)}.`, 'environment');
    return createWithinQuota(
      this.#parts,
      kinds.environment,
      objects.environmentDraft(tenant.name, language, poolSize),
    );
  }

  async #createPackage(
    tenant: NamespaceRecord,
    fn: DraftMeta,
    environment: string,
    code: string,
  ): Promise<Package> {
    const { caches, archives } = this.#parts;
    const first = objects.firstPackageName(fn.name);
    const isFirst = !caches.functions.get(tenant.name, fn.name) && !caches.packages.get(tenant.name, first);
    const deployment = await archives.pack(tenant.uid, Buffer.from(code));
    try {
      const draft = objects.packageDraft(
        fn,
        isFirst ? first : objects.nextPackageName(fn.name),
        environment,
        deployment,
      );
      return await createWithinQuota(this.#parts, kinds.package, draft);
    } catch (error) {
      await archives.discard(tenant.uid, deployment);
      throw error;
    }
  }

  async #deleteIfUnused(tenant: NamespaceRecord, fn: FissionFunction): Promise<void> {
    const name = fn.spec.package.packageref?.name;
    const pkg = unusedPackages(this.#parts.caches, tenant.name).find(
      ({ metadata }) => metadata.name === name,
    );
    if (pkg) await deletePackage(this.#parts, tenant, pkg);
  }

  /** Resolves to a way to undo the change, if there was one. */
  async #changeRoute(
    fn: FissionFunction,
    changes: FunctionChanges,
  ): Promise<(() => Promise<unknown>) | undefined> {
    const { cluster, caches } = this.#parts;
    const { namespace = '', name } = fn.metadata;
    if (changes.route === undefined && changes.methods === undefined && changes.public === undefined)
      return undefined;

    const before = triggerOf(caches, fn);
    if (!before) {
      const draft = objects.triggerDraft(namespace, name, changes);
      requireFreeRoute(caches, draft);
      const created = await createWithinQuota(this.#parts, kinds.httpTrigger, draft);
      return () => cluster.delete(kinds.httpTrigger, created.metadata);
    }
    const patch = objects.triggerPatch(namespace, changes);
    requireFreeRoute(caches, applyMergePatch(before, patch) as Draft<HttpTrigger>, before);
    const after = await cluster.patch(kinds.httpTrigger, before.metadata, patch);
    const contents = ({ metadata, spec }: HttpTrigger): object => ({
      metadata: { annotations: metadata.annotations },
      spec,
    });
    const undo = replacingPatch(contents(after), contents(before)) as MergePatch<HttpTrigger>;
    return () => cluster.patch(kinds.httpTrigger, after.metadata, undo);
  }
}
