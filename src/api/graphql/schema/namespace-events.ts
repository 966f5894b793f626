import { interruptible } from '../../../lib/interruptible.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import type { RecordStep } from '../../../tenants/record-feed.ts';
import type { RecordChange } from '../../../tenants/record-store.ts';
import { maySee, visibleRecord, visibleRecords } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder, described } from './builder.ts';
import { NamespaceRecordType, PartType, PhaseEnum } from './namespace.ts';
import { afterHelp, cursorField, kindOf, streamKinds } from './stream.ts';

const EventKindEnum = builder.enumType('NamespaceEventKind', {
  description: 'What a NamespaceEvent tells.',
  values: described({
    ...streamKinds,
    PHASE_CHANGED: 'A record entered a phase.',
    PART_CHANGED: 'A part changed its state, or failed again.',
    UPDATED: 'Anything else about a record changed, such as its suspension or warnings.',
  }),
});

const changeOf = (step: RecordStep): RecordChange | undefined =>
  step.step === 'change' ? step.change : undefined;
const recordOf = (step: RecordStep): NamespaceRecord | undefined =>
  step.step === 'snapshot' ? step.item : changeOf(step)?.record;

const EventType = builder.objectRef<RecordStep>('NamespaceEvent').implement({
  description: 'One step in a stream of tenant records.',
  fields: (t) => ({
    kind: t.field({
      type: EventKindEnum,
      description: 'What it tells.',
      resolve: kindOf,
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
      description: 'On PHASE_CHANGED, the phase that it left. Null where the record began.',
      resolve: (step) => changeOf(step)?.previousPhase,
    }),
    reason: t.string({
      nullable: true,
      description: 'On PHASE_CHANGED, why it changed.',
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

function follow(
  { caller, services, system }: Context,
  { name, after }: { name?: string | null; after?: string | null },
  wanted: (change: RecordChange) => boolean,
): AsyncIterable<RecordStep> {
  const {
    manager: { records },
    recordFeed,
  } = services();
  const only = name ?? undefined;
  const follower = {
    after: after ?? undefined,
    tenant: caller.namespace?.name ?? only,
    snapshot: (): NamespaceRecord[] =>
      only === undefined
        ? [...visibleRecords(records, caller)].filter((record) => record.phase !== 'REMOVED')
        : [visibleRecord(records, caller, only)].filter((record) => record !== undefined),
    wants: (change: RecordChange): boolean =>
      wanted(change) && maySee(caller, change.record) && (only === undefined || change.record.name === only),
  };
  return interruptible(system.readiness.stopping, (signal) => recordFeed.follow(follower, signal));
}

builder.subscriptionFields((t) => ({
  namespaceEvents: t.field({
    type: EventType,
    description:
      'A SNAPSHOT of each record that is not REMOVED, then SYNCED, then every change in order. With `after`, ' +
      'the changes since that cursor take the place of the snapshot; if they are gone, RESET comes first.',
    args: streamArgs,
    subscribe: (_root, args, context) => follow(context, args, () => true),
    resolve: (step) => step,
  }),
  namespacePhaseChanged: t.field({
    type: EventType,
    description: '`namespaceEvents` without PART_CHANGED and UPDATED.',
    args: streamArgs,
    subscribe: (_root, args, context) => follow(context, args, (change) => change.kind === 'PHASE_CHANGED'),
    resolve: (step) => step,
  }),
}));
