import type { FunctionStep } from '../../../functions/function-feed.ts';
import type { FunctionView } from '../../../functions/views/function-view.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import { maySee } from '../../auth/caller.ts';
import { builder, described } from './builder.ts';
import { FunctionType } from './function.ts';
import { afterHelp, cursorField, kindOf, streamKinds } from './stream.ts';

const EventKindEnum = builder.enumType('FunctionEventKind', {
  description: 'What a FunctionEvent tells.',
  values: described({
    ...streamKinds,
    CREATED: 'It was created, or its tenant was onboarded with it.',
    UPDATED: 'Its code, route or settings changed.',
    STATUS_CHANGED: 'Its status or status message changed.',
    INSTANCES_CHANGED: 'An instance came or went.',
    ROLLOUT_CHANGED:
      'A revision came to be built, checked or a canary, its share changed, or its rollout ended.',
    DELETED: 'It was deleted, or its tenant was retired.',
  }),
});

const EventType = builder.objectRef<FunctionStep>('FunctionEvent').implement({
  description: 'One step in a stream of functions.',
  fields: (t) => ({
    kind: t.field({ type: EventKindEnum, description: 'What it tells.', resolve: (step) => kindOf(step) }),
    cursor: t.string(cursorField),
    at: t.field({
      type: 'DateTime',
      description: 'When the change was seen; for the other kinds, when the event was sent.',
      resolve: (step, _args, { services }) =>
        step.step === 'change' ? step.change.at : services().clock.now(),
    }),
    function: t.field({
      type: FunctionType,
      nullable: true,
      description:
        'The function as it was at this event; the objects that it links to are live. Null on SYNCED and RESET.',
      resolve: (step) =>
        step.step === 'snapshot' ? step.item : step.step === 'change' ? step.change.view : null,
    }),
  }),
});

builder.subscriptionField('functionEvents', (t) =>
  t.field({
    type: EventType,
    description:
      'The functions that the caller may see, and their changes, by the rules of `namespaceEvents`.',
    args: {
      namespace: t.arg.string({ description: "Only this tenant's functions." }),
      name: t.arg.string({ description: 'Only functions of this name.' }),
      after: t.arg.string({ description: afterHelp }),
    },
    subscribe(_root, { namespace, name, after }, { caller, services, system }) {
      const { functionFeed } = services();
      const wanted = (fn: FunctionView): boolean =>
        maySee(caller, fn.tenant) &&
        fn.tenant.name === (namespace ?? fn.tenant.name) &&
        fn.name === (name ?? fn.name);
      const tenant = caller.namespace?.name ?? namespace ?? undefined;
      return interruptible(system.readiness.stopping, (signal) =>
        functionFeed.follow({ after: after ?? undefined, tenant }, wanted, signal),
      );
    },
    resolve: (step) => step,
  }),
);
