import { environmentMarks } from '../cluster/annotations.ts';
import type { Environment, FissionFunction } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { type Marked, markAnnotations } from '../cluster/manifest-marks.ts';
import { labels, madeByUs } from '../cluster/markers.ts';
import { deriveName, nameProblem } from '../cluster/names.ts';
import type { Draft } from '../cluster/objects.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import { byEnvironment } from '../cluster/references.ts';
import { applyMergePatch, combinedPatch, type MergePatch } from '../lib/merge-patch.ts';
import { Problems, quote, refusal } from '../lib/refusal.ts';
import { createWithinQuota, type QuotaDeps } from '../tenants/quota-gate.ts';
import {
  type ChangeTarget,
  changeTenant,
  existing,
  requireFreeName,
  stillInUse,
  type TenantChangeDeps,
} from '../tenants/tenant-changes.ts';
import type { Languages } from '../workloads/index.ts';
import { type Language, languageOf, stockImage } from '../workloads/languages.ts';
import { imageProblem } from './container-image.ts';
import { memoryProblem } from './memory.ts';

/** A field that is left out stays as it is. */
export interface EnvironmentChanges extends Marked {
  /** Its built-in host, in place of `image`. */
  readonly language?: Language;
  readonly image?: string;
  readonly poolSize?: number;
  /** Limits for each instance, as quantities. Empty for the tenant's default. */
  readonly cpu?: string;
  readonly memory?: string;
}

export interface NewEnvironment extends EnvironmentChanges {
  readonly name: string;
}

export interface EnvironmentDeps extends TenantChangeDeps, QuotaDeps {
  readonly languages: Languages;
  readonly poolSize: number;
}

export const automaticName = (language: Language): string => deriveName(language, 'env');

export const isAutomatic = ({ metadata }: Draft<Environment>): boolean =>
  metadata.labels?.[labels.automatic] === 'true';

/** The environment that comes with a language's first function, and goes with its last. */
export function automaticEnvironment(
  namespace: string,
  language: Language,
  poolSize: number,
): Draft<Environment> {
  const draft = environmentDraft(namespace, { name: automaticName(language), language, poolSize });
  return { ...draft, metadata: { ...draft.metadata, labels: { ...madeByUs, [labels.automatic]: 'true' } } };
}

/** Refuses to move a function to an environment for which its code was not written. */
export function requireSameLanguage(
  from: Draft<Environment> | undefined,
  to: Draft<Environment>,
  given: { readonly language?: Language },
): void {
  const kindOf = (each: Draft<Environment>): string =>
    languageOf(each) ?? `the image ${each.spec.runtime.image}`;
  if (!from || kindOf(from) === kindOf(to)) return;
  const message = `A function cannot change from ${kindOf(from)} to ${kindOf(to)}. Give the new one another name, or delete this one first.`;
  throw refusal('CONFLICT', message, given.language ? 'language' : 'environment');
}

export function environmentDraft(namespace: string, input: NewEnvironment): Draft<Environment> {
  const base: Draft<Environment> = {
    metadata: { namespace, name: input.name, labels: madeByUs, annotations: markAnnotations(input) },
    spec: { version: 3, runtime: { image: '' } },
  };
  return applyMergePatch(base, environmentPatch(input)) as Draft<Environment>;
}

function environmentPatch({
  language,
  poolSize,
  cpu,
  memory,
  ...changes
}: EnvironmentChanges): MergePatch<Environment> {
  // It names Fission's stock image, so that Fission could run these functions too.
  const image = language ? stockImage(language) : changes.image;
  const builtInHost = language ? true : null;
  const limits = Object.entries({ cpu, memory }).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, value || null]],
  );
  return {
    metadata: image === undefined ? {} : { annotations: environmentMarks.write({ builtInHost }) },
    spec: {
      runtime: { image },
      // Fission honours a pool's size only from version 3.
      ...(poolSize !== undefined && { version: 3, poolsize: poolSize }),
      ...(limits.length > 0 && { resources: { limits: Object.fromEntries(limits) } }),
    },
  };
}

/** Creates, updates and deletes environments. */
export class EnvironmentService {
  readonly #deps: EnvironmentDeps;

  constructor(deps: EnvironmentDeps) {
    this.#deps = deps;
  }

  /** What a create would store. It refuses what is wrong whatever else the tenant has. */
  draft(namespace: string, input: NewEnvironment): Draft<Environment> {
    const problems = problemsOf(input);
    problems.add('name', nameProblem(input.name));
    if (input.language === undefined && input.image === undefined) problems.add('language', oneRuntime);
    problems.throwIfAny();
    return environmentDraft(namespace, { ...input, poolSize: input.poolSize ?? this.#deps.poolSize });
  }

  async create(tenant: ChangeTarget, input: NewEnvironment): Promise<Environment> {
    const draft = this.draft(tenant.name, input);
    await this.requireSupport(draft, input);
    return changeTenant(this.#deps, tenant, 'refused', () => {
      requireFreeName(this.#deps.caches.environments, tenant, input.name);
      return createWithinQuota(this.#deps, kinds.environment, draft);
    });
  }

  async update(tenant: ChangeTarget, name: string, changes: EnvironmentChanges): Promise<Environment> {
    const { cluster, caches } = this.#deps;
    problemsOf(changes).throwIfAny();
    return changeTenant(this.#deps, tenant, 'refused', async () => {
      const environment = existing(caches.environments, tenant, name);
      const patch = environmentPatch(changes);
      checkEnvironmentChange(environment, changes, caches.functions.find(tenant.name, byEnvironment, name));
      await this.requireSupport(applyMergePatch(environment, patch) as Environment, changes);
      // An automatic one that is claimed in either way no longer goes with its last function.
      const isClaimed = (changes.language ?? changes.manifest) !== undefined;
      const metadata = {
        annotations: markAnnotations(changes, environment),
        ...(isClaimed && { labels: { [labels.automatic]: null } }),
      };
      return cluster.patch(kinds.environment, environment.metadata, combinedPatch(patch, { metadata }));
    });
  }

  /** Resolves to what is gone. */
  delete(tenant: ChangeTarget, name: string): Promise<Environment> {
    const { cluster, caches } = this.#deps;
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      const environment = existing(caches.environments, tenant, name);
      const users = caches.functions.find(tenant.name, byEnvironment, name);
      if (users.length > 0) throw stillInUse(users);
      await cluster.delete(kinds.environment, environment.metadata);
      return environment;
    });
  }

  /** Refuses changes that would give the environment a runtime which this server cannot run. */
  async requireSupport(
    environment: Draft<Environment>,
    { language, image }: EnvironmentChanges,
  ): Promise<void> {
    if (!language && !image) return;
    const reason = await this.#deps.languages.unsupported(languageOf(environment) ?? 'container');
    if (reason) throw refusal('UNSUPPORTED', reason, language ? 'language' : 'image');
  }
}

/** Refuses what this environment, or the functions that use it, cannot take. */
export function checkEnvironmentChange(
  environment: Environment,
  { language, poolSize }: EnvironmentChanges,
  users: readonly FissionFunction[],
): void {
  if (environment.spec.version === 1 && poolSize !== undefined)
    throw refusal('INVALID', 'A version 1 environment always has a pool of 3.', 'poolSize');
  const former = languageOf(environment);
  if (!language || !former || language === former || users.length === 0) return;
  const message = `It cannot change from ${former} to ${language}. ${stillInUse(users).message}`;
  throw refusal('CONFLICT', message, 'language');
}

const oneRuntime = 'Give exactly one of language and image.';

function problemsOf({ language, image, poolSize, cpu, memory }: EnvironmentChanges): Problems {
  const problems = new Problems();
  if (language !== undefined && image !== undefined) problems.add('language', oneRuntime);
  problems.add('image', imageProblem(image));
  problems.requireWithin('poolSize', poolSize, 0, 100);
  if (cpu && !parseQuantity(cpu))
    problems.add('cpu', `${quote(cpu)} is not an amount of CPU, such as 500m or 2.`);
  problems.add('memory', memoryProblem(memory));
  return problems;
}
