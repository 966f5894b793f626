// Secrets and config maps. A config map is matched whole. Of a secret, only the keys that the manifest gives are.
import { markOn } from '../../cluster/manifest-marks.ts';
import type { ConfigMap } from '../../cluster/objects.ts';
import {
  checkEntries,
  checkManifestCount,
  checkSizes,
  takenByOther,
} from '../../functions/configuration/configuration-service.ts';
import { sha256 } from '../../lib/hash.ts';
import { quote } from '../../lib/refusal.ts';
import { changesBetween } from '../changes.ts';
import { type Item, inWords, type Ref } from '../item.ts';
import { isPrunable, withdrawn } from '../ownership.ts';
import { contentKinds } from '../steps.ts';
import { type ConfigurationKind, configurationFieldOf, type TenantComparison } from '../tenant-comparison.ts';
import type { WantedTenant } from '../wanted.ts';

type Digests = NonNullable<WantedTenant['secrets']>[string];

interface Pair {
  readonly item: Item;
  readonly stored: ConfigMap | undefined;
}

export async function compareConfigMaps(tenant: TenantComparison): Promise<void> {
  const wanted = new Map(Object.entries(tenant.wanted.configMaps ?? {}));
  for (const { item, stored } of await pairsOf(tenant, 'CONFIG_MAP')) {
    const data = wanted.get(item.name);
    if (!data) {
      item.prune({
        mutation: 'deleteConfigMap',
        room: { configmaps: -1 },
        usedBy: usersOf(tenant, 'CONFIG_MAP', item),
      });
      continue;
    }
    // As it will be stored: half of a surrogate pair has no spelling in UTF-8.
    const values = new Map(Object.entries(data).map(([key, value]) => [key, Buffer.from(value).toString()]));
    await checkContent(
      item,
      [...values.keys()],
      [...values.values()].map((value) => Buffer.byteLength(value)),
    );
    const changes = changesBetween(stored?.data, Object.fromEntries(values));
    const entries = changes.map(({ field }) => ({ key: field, value: values.get(field) ?? null }));
    const input = { entries, expectExisting: stored !== undefined };
    item.set({ mutation: 'setConfigMap', changes, input, room: stored ? {} : { configmaps: 1 } });
  }
}

export async function compareSecrets(tenant: TenantComparison): Promise<void> {
  const wanted = new Map(Object.entries(tenant.wanted.secrets ?? {}));
  for (const { item, stored } of await pairsOf(tenant, 'SECRET')) {
    const digests = wanted.get(item.name);
    if (digests) await setSecret(tenant, { item, stored }, digests);
    else if (stored) pruneSecret(tenant, item, stored);
  }
}

async function setSecret(
  { request }: TenantComparison,
  { item, stored }: Pair,
  digests: Digests,
): Promise<void> {
  const { maySetSecrets } = request.asker;
  const values = new Map(
    Object.entries(stored?.data ?? {}).map(([key, text]) => [key, Buffer.from(text, 'base64')]),
  );
  const [wanted, keys] = [new Map(Object.entries(digests)), Object.keys(digests)];
  const stale = withdrawn(request, markOn(stored), keys).filter((key) => values.has(key));
  const removed = request.prune ? stale : [];
  const staying = [...values].filter(([key]) => !wanted.has(key) && !removed.includes(key));
  // Even the length of a value is not for everyone.
  const sizes = staying.map(([, value]) => (maySetSecrets ? value.length : 0));
  await checkContent(item, keys, [...sizes, ...[...wanted.values()].map(({ bytes }) => bytes)]);
  const neededKeys = keys.filter((key) => {
    const value = values.get(key);
    return !value || (maySetSecrets && sha256(value) !== wanted.get(key)?.sha256);
  });
  if (!maySetSecrets && neededKeys.length < keys.length)
    item.remark(
      `The values of the ${inWords(item)} were not compared, since this token could not change them.`,
    );
  item.set({
    mutation: 'setSecret',
    changes: [
      ...neededKeys.map((key) => hiddenChange(key, values.has(key), true)),
      ...removed.map(removalOf),
    ],
    input: { entries: removed.map((key) => ({ key, value: null })), expectExisting: stored !== undefined },
    neededKeys,
    // What waits for a prune stays the manifest's.
    keys: request.prune ? keys : [...keys, ...stale],
    room: stored ? {} : { secrets: 1 },
  });
}

/** A value cannot be had back, so a secret with others' keys only loses those of the manifest. */
function pruneSecret(tenant: TenantComparison, item: Item, stored: ConfigMap): void {
  const [{ request }, mark, keys] = [tenant, markOn(stored), Object.keys(stored.data ?? {})];
  const [given, isOwn] = [withdrawn(request, mark, []), isPrunable(request, mark)];
  if (!request.prune || (!isOwn && given.length === 0)) return;
  const [foreign, usedBy] = [keys.find((key) => !given.includes(key)), usersOf(tenant, 'SECRET', item)];
  if (isOwn && foreign === undefined) {
    item.prune({ mutation: 'deleteSecret', room: { secrets: -1 }, usedBy });
    return;
  }
  if (isOwn && foreign !== undefined)
    item.remark(`The ${inWords(item)} is kept, since the manifest did not set its key ${quote(foreign)}.`);
  if (given.length === 0) return;
  const entries = given.map((key) => ({ key, value: null }));
  const input = {
    entries,
    expectExisting: true,
    manifest: { name: request.manifest.name, owns: false, keys: [] },
  };
  item.takeAway({ action: 'UPDATE', mutation: 'setSecret', changes: given.map(removalOf), input }, usedBy);
}

function hiddenChange(key: string, had: boolean, gets: boolean) {
  return { field: key, from: had ? '(secret)' : undefined, to: gets ? '(secret)' : undefined };
}

const removalOf = (key: string) => hiddenChange(key, true, false);

/** Those that the manifest lists, and those that it may have to prune. Most tenants have neither, and cost no request. */
async function pairsOf(tenant: TenantComparison, kind: ConfigurationKind): Promise<Pair[]> {
  const { live, deps, request } = tenant;
  const listed = Object.keys(tenant.wanted[contentKinds[kind].section] ?? {});
  const [{ name: manifest }, marking] = [request.manifest, live ? deps.configuration.manifestsOf(live) : []];
  const mayPrune = request.prune && marking.includes(manifest ?? '');
  if (listed.length === 0 && !mayPrune) return [];
  const [stored, field] = [await tenant.configuration(kind), configurationFieldOf[kind]];
  const creates = live && listed.some((name) => !stored.has(name));
  const getsMark = creates || request.adopt || kind === 'SECRET';
  if (getsMark && manifest !== undefined && !marking.includes(manifest))
    await tenant.check(() => checkManifestCount(marking.length + 1), {
      manifest: [contentKinds[kind].section],
    });
  const taken = creates ? await deps.configuration.namesTaken(live, field) : new Set<string>();
  tenant.uncachedCounts.set(field, taken.size);
  const pairs: Pair[] = [];
  for (const name of new Set([...listed, ...(mayPrune ? stored.keys() : [])])) {
    const item = await tenant.item(kind, name, stored.get(name));
    if (!stored.has(name) && taken.has(name)) item.problem('CONFLICT', takenByOther(name).message);
    pairs.push({ item, stored: stored.get(name) });
  }
  return pairs;
}

async function checkContent(item: Item, keys: readonly string[], sizes: readonly number[]): Promise<void> {
  const entries = keys.map((key) => ({ key }));
  await item.check(() => checkEntries(item.name, entries), { entries: [] });
  await item.check(() => checkSizes(sizes), { entries: [] });
}

function usersOf({ live, deps }: TenantComparison, kind: ConfigurationKind, { name }: Item): Ref[] {
  const users = live ? deps.configuration.dependentsOf(live, configurationFieldOf[kind], name) : [];
  return users.map(({ metadata }) => ({ kind: 'FUNCTION', name: metadata.name }));
}
