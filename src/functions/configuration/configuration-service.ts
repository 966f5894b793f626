import { functionMarks, packageMarks } from '../../cluster/annotations.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { ignoring } from '../../cluster/index.ts';
import { configurationKinds, kinds } from '../../cluster/kinds.ts';
import { isConfiguration, labels, madeByUs } from '../../cluster/markers.ts';
import { nameProblem } from '../../cluster/names.ts';
import type { ConfigMap, StringMap } from '../../cluster/objects.ts';
import type { ConfigurationField } from '../../fetcher/configuration-files.ts';
import { replacingPatch } from '../../lib/merge-patch.ts';
import { Problems, quote, refusal } from '../../lib/refusal.ts';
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
    { expectExisting }: { expectExisting?: boolean } = {},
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
      if (found && !isConfiguration(found)) {
        const message = `The name ${quote(name)} is taken by one that was not made through this API.`;
        throw refusal('CONFLICT', message, 'name');
      }
      const data = dataAfter(field, found?.data ?? {}, entries);
      const saved = found
        ? await cluster.patch(kind, found.metadata, { data: replacingPatch(found.data, data) as StringMap })
        : await this.#create(field, ref, data);
      for (const fn of this.#usersOf(tenant, field, name)) await this.#restamp(fn);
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
      const builtWithIt = field === 'secrets' ? this.#builtWith(tenant, name) : [];
      const users = [...new Set([...this.#usersOf(tenant, field, name), ...builtWithIt])];
      if (users.length > 0) throw stillInUse(users);
      await cluster.delete(configurationKinds[field], found.metadata);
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
    field: ConfigurationField,
    ref: { namespace: string; name: string },
    data: StringMap,
  ): Promise<ConfigMap> {
    const kind = configurationKinds[field];
    const { items } = await this.#deps.cluster.list(kind, { namespace: ref.namespace });
    const metadata = { ...ref, labels: { ...madeByUs, [labels.configuration]: 'true' } };
    return createWithinQuota(this.#deps, kind, { metadata, data }, items.length);
  }

  async #restamp(fn: FissionFunction): Promise<void> {
    const { cluster } = this.#deps;
    const stamp = await versionStamp(cluster, fn);
    if (stamp === functionMarks.read(fn, 'configuration')) return;
    const metadata = { annotations: functionMarks.write({ configuration: stamp ?? null }) };
    await cluster.patch(kinds.function, fn.metadata, { metadata }).catch(ignoring('NotFound', 'Conflict'));
  }
}

function checkEntries(name: string, entries: Entries): void {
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
  const bytes = [...data.values()].reduce((sum, value) => sum + Buffer.byteLength(value, encoding), 0);
  if (bytes > maxBytes || data.size > maxKeys) {
    const message = `It would have ${data.size} keys and ${bytes} bytes; the most is ${maxKeys} and ${maxBytes}.`;
    throw refusal('TOO_LARGE', message, 'entries');
  }
  return Object.fromEntries(data);
}
