import { type CanaryStep, usualRules } from '../../../functions/revisions/canary.ts';
import type { FunctionView } from '../../../functions/views/function-view.ts';
import { builder } from './builder.ts';
import { FunctionType, functionCatalog } from './function.ts';
import { expectedIdField, ownedMutation, selectorFields } from './owned.ts';

const help = {
  percent: "Its share of the function's calls, from 1 to 99.",
  stepPercent:
    'What is added to its share at each step, until it takes over at 100. With 0 it moves only by hand.',
  stepSeconds: 'How long a step lasts at least.',
  maxErrorPercent:
    'It is rolled back if more than this share of its calls in one step fail. 100 means never.',
  minCalls: 'How many calls it must have had in a step before it is rolled back or stepped up.',
};

export const CanaryInput = builder.inputType('CanaryInput', {
  description: 'How a new revision is tried on a share of the calls.',
  fields(t) {
    const rule = (name: keyof typeof usualRules) =>
      t.int({ description: `${help[name]} ${usualRules[name]} unless given.` });
    return {
      percent: t.int({ required: true, description: help.percent }),
      stepPercent: rule('stepPercent'),
      stepSeconds: rule('stepSeconds'),
      maxErrorPercent: rule('maxErrorPercent'),
      minCalls: rule('minCalls'),
    };
  },
});

const CanaryStepType = builder.objectRef<CanaryStep>('CanaryStep').implement({
  description: 'The calls by which a canary is being judged.',
  fields: (t) => ({
    from: t.expose('from', { type: 'DateTime', description: 'When their count began.' }),
    calls: t.exposeInt('calls', { description: 'How many it has had.' }),
    errors: t.exposeInt('errors', { description: 'How many of those failed.' }),
  }),
});

type CanaryView = NonNullable<FunctionView['canary']> & { readonly fn: FunctionView };

const CanaryType = builder.objectRef<CanaryView>('Canary').implement({
  description: 'A revision that gets a share of the calls, beside the one that serves.',
  fields: (t) => ({
    revision: t.exposeInt('revision', { description: 'Its number.' }),
    percent: t.exposeInt('percent', { description: help.percent }),
    since: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When it got that share. Null while it is being built or checked, and so gets no calls.',
      resolve: ({ since }) => (since ? Date.parse(since) : null),
    }),
    stepPercent: t.exposeInt('stepPercent', { description: help.stepPercent }),
    stepSeconds: t.exposeInt('stepSeconds', { description: help.stepSeconds }),
    maxErrorPercent: t.exposeInt('maxErrorPercent', { description: help.maxErrorPercent }),
    minCalls: t.exposeInt('minCalls', { description: help.minCalls }),
    step: t.field({
      type: CanaryStepType,
      nullable: true,
      description:
        'Its present step, as it was last judged. That is done once a second. Null until then, and while its tenant is suspended.',
      resolve: ({ fn }, _args, { services }) => services().canaries.stepOf(fn.object),
    }),
  }),
});

builder.objectField(FunctionType, 'canary', (t) =>
  t.field({
    type: CanaryType,
    nullable: true,
    description: 'Its canary, while it has one. Each of its `revisions` has its own `figures`.',
    resolve: (fn) => fn.canary && { ...fn.canary, fn },
  }),
);

const returns = { field: 'function', type: FunctionType, description: 'The function as it is now.' };
const expected = { description: 'Gives CONFLICT, and changes nothing, unless the canary is this revision.' };

ownedMutation('promoteCanary', functionCatalog, {
  description: "Changes a canary's share of the calls. At 100 it takes over.",
  input: (t) => ({
    ...selectorFields(t),
    ...expectedIdField(t),
    percent: t.int({ description: 'From 1 to 100. 100 unless given.' }),
    expectedRevision: t.int(expected),
  }),
  returns,
  change: ({ revisions }, tenant, input) => revisions.promoteCanary(tenant, input.name, input),
});

ownedMutation('abortCanary', functionCatalog, {
  description: 'Ends a canary, so that all calls go to the revision that serves.',
  safeWithoutSandbox: true,
  input: (t) => ({ ...selectorFields(t), ...expectedIdField(t), expectedRevision: t.int(expected) }),
  returns,
  change: ({ revisions }, tenant, { name, expectedRevision }) =>
    revisions.abortCanary(tenant, name, expectedRevision),
});
