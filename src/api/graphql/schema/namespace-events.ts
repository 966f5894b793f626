import type { Follower } from '../../../history/events/event-log.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import {
  type Filter,
  type FilterInput,
  listFilterFrom,
  narrowed,
  oneOf,
  passes,
} from '../../../tenants/finding/filter.ts';
import { everything } from '../../../tenants/finding/record-index.ts';
import { facetKeys, type Traits } from '../../../tenants/finding/traits.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import type { RecordEvent, RecordStep } from '../../../tenants/record-feed.ts';
import type { RecordChange } from '../../../tenants/record-store.ts';
import { maySee, visibleIndex, visibleRecord, visibleRecords } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder, described } from './builder.ts';
import { NamespaceRecordType, PartType, PhaseEnum } from './namespace.ts';
import { filterArgs } from './namespace-list.ts';
import { afterHelp, cursorField, kindOf, streamKinds } from './stream.ts';

const EventKindEnum = builder.enumType('NamespaceEventKind', {
  description: 'What a NamespaceEvent tells.',
  values: described({
    ...streamKinds,
    PHASE_CHANGED: 'A record entered a phase.',
    PART_CHANGED: 'A part changed its state, or failed again.',
    UPDATED: 'Anything else about a record changed, such as its suspension or warnings.',
    ENTERED: 'Only with a filter, in place of the other kinds: a change made a record pass it.',
    LEFT: 'Only with a filter, in place of the other kinds: a change made a record pass it no longer, or a REMOVED one is no longer listed.',
  }),
});

type Move = 'ENTERED' | 'LEFT';
type Event = RecordStep & { readonly move?: Move };

const changeOf = (step: RecordStep): RecordChange | undefined =>
  step.step === 'change' ? step.change : undefined;
const recordOf = (step: RecordStep): NamespaceRecord | undefined =>
  step.step === 'snapshot' ? step.item : changeOf(step)?.record;

const EventType = builder.objectRef<Event>('NamespaceEvent').implement({
  description: 'One step in a stream of tenant records.',
  fields: (t) => ({
    kind: t.field({
      type: EventKindEnum,
      description: 'What it tells.',
      resolve: (step) => step.move ?? kindOf(step),
    }),
    cursor: t.string(cursorField),
    at: t.field({
      type: 'DateTime',
      description: 'When the change happened; for the other kinds, when the event was sent.',
      resolve: (step, _args, { services }) => changeOf(step)?.record.updatedAt ?? services().clock.now(),
    }),
    namespace: t.field({
      type: NamespaceRecordType,
      nullable: true,
      description:
        'The record as it was at this event; its connections and quota are live. Null on SYNCED and RESET.',
      resolve: recordOf,
    }),
    previousPhase: t.field({
      type: PhaseEnum,
      nullable: true,
      description: 'With a change of phase, the phase that it left. Null where the record began.',
      resolve: (step) => changeOf(step)?.previousPhase,
    }),
    reason: t.string({
      nullable: true,
      description: 'With a change of phase, why it changed.',
      resolve: (step) =>
        changeOf(step)?.kind === 'PHASE_CHANGED' ? recordOf(step)?.transitions.at(-1)?.reason : null,
    }),
    part: t.field({
      type: PartType,
      nullable: true,
      description: 'On PART_CHANGED, the part that changed.',
      resolve: (step) => changeOf(step)?.part,
    }),
  }),
});

const streamArgs = builder.args((t) => ({
  name: t.string({ description: 'Follow only this namespace. It need not exist yet, and may be REMOVED.' }),
  after: t.string({ description: afterHelp }),
}));

type StreamArgs = FilterInput & { readonly name?: string | null; readonly after?: string | null };
type Wanted = (change: RecordChange) => boolean;

function follow(context: Context, args: StreamArgs, wanted: Wanted): AsyncIterable<Event> {
  // An empty filter counts too, so that the kinds of event do not depend on what a user has typed.
  const isFiltered = Object.keys(filterArgs).some(
    (name) => (args[name as keyof FilterInput] ?? null) !== null,
  );
  const only = args.name ?? undefined;
  const start = { after: args.after ?? undefined, tenant: context.caller.namespace?.name ?? only };
  const filter =
    isFiltered && narrowed(listFilterFrom(args), ...oneOf(facetKeys.name, only === undefined ? [] : [only]));
  return interruptible(context.system.readiness.stopping, (signal) =>
    filter
      ? followSet(context, start, filter, wanted, signal)
      : followAll(context, start, only, wanted, signal),
  );
}

type Start = Pick<Follower<unknown, unknown>, 'after' | 'tenant'>;

function followAll(
  { caller, services }: Context,
  start: Start,
  only: string | undefined,
  wanted: Wanted,
  signal: AbortSignal,
): AsyncGenerator<Event> {
  const [{ records }, { recordFeed }] = [services().manager, services()];
  const snapshot = (): NamespaceRecord[] =>
    only === undefined
      ? [...visibleRecords(records, caller)].filter((record) => record.phase !== 'REMOVED')
      : [visibleRecord(records, caller, only)].filter((record) => record !== undefined);
  const wants = (change: RecordEvent): boolean =>
    !change.forgotten &&
    wanted(change) &&
    maySee(caller, change.record) &&
    (only === undefined || change.record.name === only);
  return recordFeed.follow({ ...start, snapshot, wants }, signal);
}

/** Follows what `namespaces` lists with the same filter. It keeps no state, so any cursor can be resumed from. */
function followSet(
  { caller, services }: Context,
  start: Start,
  filter: Filter,
  wanted: Wanted,
  signal: AbortSignal,
): AsyncGenerator<Event> {
  const [{ records }, { recordFeed }] = [services().manager, services()];
  const isIn = (traits: Traits): boolean => maySee(caller, traits) && passes(filter, traits);
  function moveOf({ record, was, forgotten }: RecordEvent): Move | undefined {
    if (forgotten) return isIn(record) ? 'LEFT' : undefined;
    if (was === undefined) return undefined;
    const isInNow = isIn(record);
    if (isInNow === (was !== null && isIn({ ...record, ...was }))) return undefined;
    return isInNow ? 'ENTERED' : 'LEFT';
  }
  const snapshot = (): NamespaceRecord[] =>
    visibleIndex(records, caller).select(filter).read('NAME', everything, Number.POSITIVE_INFINITY);
  // A tenant must not be shown its successor, even as the reason why its own record has left.
  const wants = (change: RecordEvent): boolean =>
    maySee(caller, change.record) &&
    (moveOf(change) !== undefined || (wanted(change) && isIn(change.record)));
  return withMoves(recordFeed.follow({ ...start, snapshot, wants }, signal), moveOf);
}

/** Subscribers share the result of an event only if they are given the very same object. */
const moved = { ENTERED: new WeakMap<RecordStep, Event>(), LEFT: new WeakMap<RecordStep, Event>() };

async function* withMoves(
  steps: AsyncIterable<RecordStep>,
  moveOf: (change: RecordEvent) => Move | undefined,
): AsyncGenerator<Event> {
  for await (const step of steps) {
    const move = step.step === 'change' && moveOf(step.change);
    if (move && !moved[move].has(step)) moved[move].set(step, { ...step, move });
    yield (move && moved[move].get(step)) || step;
  }
}

builder.subscriptionFields((t) => ({
  namespaceEvents: t.field({
    type: EventType,
    description:
      'A SNAPSHOT of each record that is not REMOVED, then SYNCED, then every change in order. With `after`, ' +
      'the changes since that cursor take the place of the snapshot; if they are gone, RESET comes first. ' +
      'With a filter, it follows the records that `namespaces` lists with that filter, and tells of ENTERED and LEFT.',
    args: { ...streamArgs, ...filterArgs },
    subscribe: (_root, args, context) => follow(context, args, () => true),
    resolve: (step) => step,
  }),
  namespacePhaseChanged: t.field({
    type: EventType,
    description: '`namespaceEvents` without PART_CHANGED and UPDATED.',
    args: { ...streamArgs, ...filterArgs },
    subscribe: (_root, args, context) => follow(context, args, (change) => change.kind === 'PHASE_CHANGED'),
    resolve: (step) => step,
  }),
}));
