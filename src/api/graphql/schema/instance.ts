import type { FunctionView, InstanceState } from '../../../functions/views/function-view.ts';
import { builder } from './builder.ts';
import { FunctionType } from './function.ts';
import { selectorArgs, servedTenant } from './owned.ts';

interface InstanceView extends InstanceState {
  readonly fn: FunctionView;
}

const InstanceType = builder.objectRef<InstanceView>('FunctionInstance').implement({
  description: 'A process or pod that has a function loaded.',
  fields: (t) => ({
    name: t.string({
      description: "The pod's name, or the process's.",
      resolve: ({ instance }) => instance.name,
    }),
    function: t.field({
      type: FunctionType,
      description: 'The function that it runs.',
      resolve: ({ fn }) => fn,
    }),
    inFlight: t.exposeInt('inFlight', { description: 'The calls that it is handling.' }),
    revision: t.string({
      description:
        'Its spec hash, which stands for the code and configuration that it runs. This is not the number of a revision.',
      resolve: ({ instance }) => instance.specHash,
    }),
    startedAt: t.field({
      type: 'DateTime',
      description: 'When it got its code.',
      resolve: ({ instance }) => instance.startedAt,
    }),
  }),
});

const instancesOf = (fn: FunctionView): InstanceView[] => fn.instances.map((use) => ({ ...use, fn }));

builder.objectField(FunctionType, 'instances', (t) =>
  t.field({
    type: [InstanceType],
    description: 'What runs it, with any outdated instances that are finishing their calls.',
    resolve: instancesOf,
  }),
);

builder.queryField('instances', (t) =>
  t.field({
    type: [InstanceType],
    description: "The instances of all of one tenant's functions.",
    args: { namespace: selectorArgs.namespace },
    resolve(_root, { namespace }, context) {
      const tenant = servedTenant(context, namespace);
      return tenant ? context.services().views.functions.list(tenant).flatMap(instancesOf) : [];
    },
  }),
);
