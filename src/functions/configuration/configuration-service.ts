import { functionMarks, manifestMarks, namespaceMarks, packageMarks } from '../../cluster/annotations.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { ignoring } from '../../cluster/index.ts';
import { configurationKinds, kinds } from '../../cluster/kinds.ts';
import { type Marked, manifestsIn, markAfter, markOn } from '../../cluster/manifest-marks.ts';
import { isConfiguration, labels, madeByUs } from '../../cluster/markers.ts';
import { nameProblem } from '../../cluster/names.ts';
import type { ConfigMap, StringMap } from '../../cluster/objects.ts';
import { type ConfigurationField, configurationFields } from '../../fetcher/configuration-files.ts';
import { sameFields } from '../../lib/json.ts';
import { replacingPatch } from '../../lib/merge-patch.ts';
import { Problems, quote, type Refusal, refusal } from '../../lib/refusal.ts';
import { createWithinQuota, type QuotaDeps } from '../../tenants/quota-gate.ts';
import {
  alreadyExists,
  type ChangeTarget,
  changeTenant,
  noSuchObject,
  requireExpected,
  requireUnsuspended,
  stillInUse,
  type TenantChangeDeps,
} from '../../tenants/tenant-changes.ts';
import { packageOf, wantedRevision } from '../revisions/revisions.ts';
import { findConfiguration, namesIn, versionStamp } from './function-configuration.ts';

/** Keys that are not named stay, and one without a value goes. */
export type Entries = ReadonlyArray<{ readonly key: string; readonly value?: string | null }>;

const maxBytes = 256 * 1024;
const maxKeys = 100;
const maxManifests = 20;

/** Sets, lists and deletes the secrets and config maps that the API made. No cache ever holds one. */
export class ConfigurationService {
  readonly #deps: TenantChangeDeps & QuotaDeps;

  constructor(deps: TenantChangeDeps & QuotaDeps) {
    this.#deps = deps;
  }

  /** In order of name. */
  async list(tenant: ChangeTarget, field: ConfigurationField): Promise<ConfigMap[]> {
    const scope = { namespace: tenant.name, labels: { [labels.configuration]: 'true' } };
    return (await this.#deps.cluster.list(configurationKinds[field], scope)).items;
  }

  find(tenant: ChangeTarget, field: ConfigurationField, name: string): Promise<ConfigMap | undefined> {
    return findConfiguration(this.#deps.cluster, field, tenant.name, name);
  }

  /** The names of all in the namespace, whoever made them. Each takes room in the quota. */
  async namesTaken({ name }: Pick<ChangeTarget, 'name'>, field: ConfigurationField): Promise<Set<string>> {
    const { items } = await this.#deps.cluster.list(configurationKinds[field], { namespace: name });
    return new Set(items.map(({ metadata }) => metadata.name));
  }

  /** The manifests that the tenant's secrets and config maps may be marked with. It does not ask the cluster. */
  manifestsOf({ name }: ChangeTarget): readonly string[] {
    const namespace = this.#deps.caches.namespaces.get('', name);
    return (namespace && namespaceMarks.read(namespace, 'configuredBy')) ?? [];
  }

  /** The functions that keep it from being deleted. */
  dependentsOf(tenant: ChangeTarget, field: ConfigurationField, name: string): FissionFunction[] {
    const builtWithIt = field === 'secrets' ? this.#builtWith(tenant, name) : [];
    return [...new Set([...this.#usersOf(tenant, field, name), ...builtWithIt])];
  }

  #usersOf(tenant: ChangeTarget, field: ConfigurationField, name: string): FissionFunction[] {
    return this.#deps.caches.functions.in(tenant.name).filter((fn) => namesIn(fn, field).includes(name));
  }

  /** Those whose next deploy would take it as its build secret. Their earlier revisions have been built. */
  #builtWith(tenant: ChangeTarget, name: string): FissionFunction[] {
    const { caches } = this.#deps;
    return caches.functions.in(tenant.name).filter((fn) => {
      const wanted = wantedRevision(caches, fn);
      const pkg = wanted && packageOf(caches, fn, wanted);
      return pkg && packageMarks.read(pkg, 'buildSecret') === name;
    });
  }

  /** Resolves once the next call of each function that uses it is sure to see the change. */
  set(
    tenant: ChangeTarget,
    field: ConfigurationField,
    name: string,
    entries: Entries,
    { expectExisting, manifest }: { expectExisting?: boolean } & Marked = {},
  ): Promise<ConfigMap> {
    const { cluster, records } = this.#deps;
    const kind = configurationKinds[field];
    const ref = { namespace: tenant.name, name };
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      checkEntries(name, entries);
      const found = await cluster.get(kind, ref);
      if (found && expectExisting === false) throw alreadyExists(kind, name);
      if (!found && (expectExisting || tenant.expected)) throw noSuchObject(kind, name, 'name');
      if (found) requireExpected(tenant, kind, found);
      // A leak is a common reason for a suspension, and the old value must not be back in use at the resume.
      const isRotation = field === 'secrets' && found !== undefined;
      if (!isRotation) requireUnsuspended(records, tenant);
      if (found && !isConfiguration(found)) throw takenByOther(name);
      const data = dataAfter(field, found?.data ?? {}, entries);
      const annotations = manifest && manifestMarks.write({ manifest: markAfter(markOn(found), manifest) });
      // First, so that no crash leaves a marked one which a prune cannot find.
      if (manifest && !this.manifestsOf(tenant).includes(manifest.name))
        await this.#noteManifests(tenant, manifest.name);
      const saved = found
        ? await cluster.patch(kind, found.metadata, {
            metadata: { annotations },
            data: replacingPatch(found.data, data) as StringMap,
          })
        : await this.#create(tenant, field, { ...ref, annotations }, data);
      for (const fn of this.#usersOf(tenant, field, name)) await this.#restamp(fn);
      const kept = manifestsIn(markOn(saved));
      if (manifestsIn(markOn(found)).some((each) => !kept.includes(each))) await this.#noteManifests(tenant);
      return saved;
    });
  }

  /** Resolves to what is gone. */
  delete(tenant: ChangeTarget, field: ConfigurationField, name: string): Promise<ConfigMap> {
    const { cluster } = this.#deps;
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      const found = await this.find(tenant, field, name);
      if (!found) throw noSuchObject(configurationKinds[field], name, 'name');
      requireExpected(tenant, configurationKinds[field], found);
      const users = this.dependentsOf(tenant, field, name);
      if (users.length > 0) throw stillInUse(users);
      await cluster.delete(configurationKinds[field], found.metadata);
      if (markOn(found)) await this.#noteManifests(tenant);
      return found;
    });
  }

  /** Has the instances of the function replaced if one of its secrets or config maps has changed behind our back. */
  refresh(tenant: ChangeTarget, name: string): Promise<void> {
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      const fn = this.#deps.caches.functions.get(tenant.name, name);
      if (fn) await this.#restamp(fn);
    });
  }

  async #create(
    tenant: ChangeTarget,
    field: ConfigurationField,
    given: { namespace: string; name: string; annotations: StringMap | undefined },
    data: StringMap,
  ): Promise<ConfigMap> {
    const { size } = await this.namesTaken(tenant, field);
    const metadata = { ...given, labels: { ...madeByUs, [labels.configuration]: 'true' } };
    return createWithinQuota(this.#deps, configurationKinds[field], { metadata, data }, size);
  }

  /** Writes on the Namespace which manifests the marks name, with one that a mark is about to name. */
  async #noteManifests(tenant: ChangeTarget, ...coming: string[]): Promise<void> {
    const stored = await Promise.all(configurationFields.map((field) => this.list(tenant, field)));
    const names = [
      ...new Set([...coming, ...stored.flat().flatMap((each) => manifestsIn(markOn(each)))]),
    ].sort();
    if (coming.length > 0) checkManifestCount(names.length);
    if (sameFields<readonly string[]>(names, this.manifestsOf(tenant))) return;
    const annotations = namespaceMarks.write({ configuredBy: names.length > 0 ? names : null });
    await this.#deps.cluster.patch(
      kinds.namespace,
      { name: tenant.name, uid: tenant.uid },
      { metadata: { annotations } },
    );
  }

  async #restamp(fn: FissionFunction): Promise<void> {
    const { cluster } = this.#deps;
    const stamp = await versionStamp(cluster, fn);
    if (stamp === functionMarks.read(fn, 'configuration')) return;
    const metadata = { annotations: functionMarks.write({ configuration: stamp ?? null }) };
    await cluster.patch(kinds.function, fn.metadata, { metadata }).catch(ignoring('NotFound', 'Conflict'));
  }
}

export function takenByOther(name: string): Refusal {
  return refusal(
    'CONFLICT',
    `The name ${quote(name)} is taken by one that was not made through this API.`,
    'name',
  );
}

export function checkEntries(name: string, entries: Entries): void {
  const problems = new Problems();
  problems.add('name', nameProblem(name));
  for (const { key } of entries) {
    // Each becomes the name of a file.
    if (!/^(?!\.\.|\.$)[\w.-]{1,253}$/.test(key))
      problems.add('entries', `${quote(key)} is not a valid key: use letters, digits, '-', '_' and '.'.`);
  }
  problems.throwIfAny();
}

function dataAfter(field: ConfigurationField, before: StringMap, entries: Entries): StringMap {
  const encoding = field === 'secrets' ? 'base64' : 'utf8';
  const data = new Map(Object.entries(before));
  for (const { key, value } of entries) {
    if (typeof value === 'string') data.set(key, Buffer.from(value).toString(encoding));
    else data.delete(key);
  }
  checkSizes([...data.values()].map((value) => Buffer.byteLength(value, encoding)));
  return Object.fromEntries(data);
}

/** Takes the bytes of each value that it would have. */
export function checkSizes(sizes: readonly number[]): void {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  if (bytes <= maxBytes && sizes.length <= maxKeys) return;
  const message = `It would have ${sizes.length} keys and ${bytes} bytes; the most is ${maxKeys} and ${maxBytes}.`;
  throw refusal('TOO_LARGE', message, 'entries');
}

export function checkManifestCount(count: number): void {
  if (count <= maxManifests) return;
  const message = `At most ${maxManifests} manifests can have secrets or config maps in one tenant.`;
  throw refusal('TOO_LARGE', message, 'manifest');
}
