import type { Client } from 'graphql-ws';
import { type Follow, type FollowHandlers, follow } from './follow.ts';

export interface NamespaceRecord {
  readonly name: string;
  readonly phase: 'DISCOVERED' | 'REGISTERING' | 'ACTIVE' | 'FAILED' | 'DEREGISTERING' | 'REMOVED';
  readonly suspended: boolean;
  readonly lastError: string | null;
  readonly warnings: readonly string[];
  readonly parts: ReadonlyArray<{
    readonly name: string;
    readonly state: string;
    readonly lastError: string | null;
  }>;
}

type Minimal = Pick<NamespaceRecord, 'name' | 'phase'>;

export interface NamespaceEvent<Item = NamespaceRecord> {
  readonly kind: 'SNAPSHOT' | 'SYNCED' | 'PHASE_CHANGED' | 'PART_CHANGED' | 'UPDATED' | 'RESET';
  readonly cursor: string | null;
  readonly at: string;
  readonly namespace: Item | null;
  readonly previousPhase: NamespaceRecord['phase'] | null;
  readonly part: NamespaceRecord['parts'][number] | null;
}

export interface WatchOptions<Item> extends FollowHandlers<NamespaceEvent<Item>, Item> {
  /** Follow only this namespace. Its record then stays in the map when it is REMOVED. */
  readonly name?: string;
  /** The record's fields to select beside `name` and `phase`, in place of the usual ones. */
  readonly fields?: string;
}

const partFields = 'name state lastError';
const usualFields = `suspended lastError warnings parts { ${partFields} }`;

/** Keeps a map of tenant records, by name, that is what a fresh snapshot would give. */
export function watchNamespaces<Item extends Minimal = NamespaceRecord>(
  client: Pick<Client, 'subscribe' | 'on'>,
  { name, fields = usualFields, ...handlers }: WatchOptions<Item> = {},
): Follow<Item> {
  const query = `subscription WatchNamespaces($name: String, $after: String) {
    namespaceEvents(name: $name, after: $after) {
      kind cursor at previousPhase part { ${partFields} } namespace { name phase ${fields} }
    }
  }`;
  const apply = (records: Map<string, Item>, { namespace: record }: NamespaceEvent<Item>): void => {
    if (record?.phase === 'REMOVED' && name === undefined) records.delete(record.name);
    else if (record) records.set(record.name, record);
  };
  return follow(client, { query, variables: { name }, apply }, handlers);
}
