import type { Client } from 'graphql-ws';
import { type Follow, type FollowHandlers, follow } from './follow.ts';

export interface NamespaceRecord {
  readonly name: string;
  readonly phase: 'DISCOVERED' | 'REGISTERING' | 'ACTIVE' | 'FAILED' | 'DEREGISTERING' | 'REMOVED';
  readonly displayName: string | null;
  readonly plan: string | null;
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
  /** ENTERED and LEFT come only with a filter. */
  readonly kind:
    | 'SNAPSHOT'
    | 'SYNCED'
    | 'PHASE_CHANGED'
    | 'PART_CHANGED'
    | 'UPDATED'
    | 'RESET'
    | 'ENTERED'
    | 'LEFT';
  readonly cursor: string | null;
  readonly at: string;
  readonly namespace: Item | null;
  readonly previousPhase: NamespaceRecord['phase'] | null;
  readonly part: NamespaceRecord['parts'][number] | null;
}

/** With any of these, the map holds what the query `namespaces` lists with the same arguments. */
export interface NamespaceFilter {
  readonly phases?: ReadonlyArray<NamespaceRecord['phase']>;
  readonly search?: string;
  /** In Kubernetes' syntax, such as `region in (eu, us), !trial`. */
  readonly labelSelector?: string;
  readonly plans?: readonly string[];
  readonly suspended?: boolean;
  readonly sources?: ReadonlyArray<'ENV' | 'WATCHER'>;
}

export interface WatchOptions<Item> extends NamespaceFilter, FollowHandlers<NamespaceEvent<Item>, Item> {
  /** Follow only this namespace. Without a filter, its record then stays in the map when it is REMOVED. */
  readonly name?: string;
  /** The record's fields to select beside `name` and `phase`, in place of the usual ones. */
  readonly fields?: string;
}

const partFields = 'name state lastError';
const usualFields = `displayName plan suspended lastError warnings parts { ${partFields} }`;

const filterTypes: Record<keyof NamespaceFilter, string> = {
  phases: '[NamespacePhase!]',
  search: 'String',
  labelSelector: 'String',
  plans: '[String!]',
  suspended: 'Boolean',
  sources: '[NamespaceSource!]',
};

/** Keeps a map of tenant records, by name, that is what a fresh snapshot would give. */
export function watchNamespaces<Item extends Minimal = NamespaceRecord>(
  client: Pick<Client, 'subscribe' | 'on'>,
  options: WatchOptions<Item> = {},
): Follow<Item> {
  const { name, fields = usualFields } = options;
  const filters = (Object.keys(filterTypes) as Array<keyof NamespaceFilter>).filter(
    (key) => (options[key] ?? null) !== null,
  );
  const declarations = filters.map((key) => `, $${key}: ${filterTypes[key]}`).join('');
  const args = filters.map((key) => `, ${key}: $${key}`).join('');
  const query = `subscription WatchNamespaces($name: String, $after: String${declarations}) {
    namespaceEvents(name: $name, after: $after${args}) {
      kind cursor at previousPhase part { ${partFields} } namespace { name phase ${fields} }
    }
  }`;
  const variables = { name, ...Object.fromEntries(filters.map((key) => [key, options[key]])) };
  const dropsRemoved = name === undefined && filters.length === 0;
  const apply = (records: Map<string, Item>, { kind, namespace: record }: NamespaceEvent<Item>): void => {
    if (!record) return;
    if (kind === 'LEFT' || (dropsRemoved && record.phase === 'REMOVED')) records.delete(record.name);
    else records.set(record.name, record);
  };
  return follow(client, { query, variables, apply }, options);
}
