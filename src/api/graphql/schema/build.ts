import type { BuildEvent } from '../../../builder/index.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import { quote, refusal } from '../../../lib/refusal.ts';
import { builder } from './builder.ts';
import { findOwned, ownedMutation, selectorArgs, selectorFields } from './owned.ts';
import { BuildStatusEnum, PackageType, packageCatalog } from './package.ts';

ownedMutation('rebuildPackage', packageCatalog, {
  description:
    "Builds a package's source again. Meanwhile, and if that fails, the previous result keeps serving.",
  input: selectorFields,
  returns: { field: 'package', type: PackageType, description: 'The package, waiting for its build.' },
  change: ({ revisions }, tenant, input) => revisions.rebuild(tenant, input.name),
});

const BuildEventType = builder.objectRef<BuildEvent>('BuildEvent').implement({
  description: 'One step of a build.',
  fields: (t) => ({
    status: t.expose('status', { type: BuildStatusEnum, description: 'Where the build stands.' }),
    text: t.exposeString('text', { description: 'Its output since the previous event. It may be empty.' }),
  }),
});

builder.subscriptionField('buildLog', (t) =>
  t.field({
    type: BuildEventType,
    description:
      "A package's build output from its start, as it comes. It ends with the build's final status.",
    args: selectorArgs,
    subscribe(_root, selector, context) {
      const pkg = findOwned(context, packageCatalog, selector);
      if (!pkg) throw refusal('NOT_FOUND', `There is no package named ${quote(selector.name)}.`);
      const { builds } = context.services();
      return interruptible(context.system.readiness.stopping, (signal) => builds.follow(pkg.object, signal));
    },
    resolve: (event) => event,
  }),
);
