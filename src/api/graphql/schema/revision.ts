import type { FunctionView } from '../../../functions/views/function-view.ts';
import type { Context } from '../context.ts';
import { builder, readsTheCluster } from './builder.ts';
import { FunctionType, functionCatalog } from './function.ts';
import { ownedMutation, selectorFields } from './owned.ts';
import { PackageType } from './package.ts';

type RevisionView = FunctionView['revisions'][number] & { readonly fn: FunctionView };

const packageOf = ({ fn, package: name }: RevisionView, { services }: Context) =>
  services().views.packages.get(fn.tenant, name);

const RevisionType = builder.objectRef<RevisionView>('FunctionRevision').implement({
  description: "One deployment of a function's code.",
  fields: (t) => ({
    number: t.exposeInt('number', { description: 'From 1, and never used again for this function.' }),
    active: t.boolean({
      description: 'Whether calls go to it.',
      resolve: (revision) => revision.package === revision.fn.packageName,
    }),
    author: t.exposeString('author', {
      nullable: true,
      description: 'Who deployed it. Null if it did not come through this API.',
    }),
    createdAt: t.field({
      type: 'DateTime',
      description: 'When it was deployed.',
      resolve: ({ at }) => Date.parse(at),
    }),
    entrypoint: t.string({
      nullable: true,
      description: "What is called in it. Null where the language's default applies.",
      resolve: ({ entrypoint }) => entrypoint || null,
    }),
    package: t.field({
      type: PackageType,
      nullable: true,
      description: 'Its package, with the state of its build.',
      resolve: (revision, _args, context) => packageOf(revision, context),
    }),
    code: t.string({
      nullable: true,
      description: 'Its source, if that is a single text file.',
      extensions: readsTheCluster,
      resolve: (revision, _args, context) => packageOf(revision, context)?.code(),
    }),
  }),
});

builder.objectFields(FunctionType, (t) => ({
  revision: t.int({
    nullable: true,
    description:
      'The number of the revision that was last deployed or rolled back to. It may still be building.',
    resolve: (fn) => fn.revisions.find((revision) => revision.package === fn.latestPackageName)?.number,
  }),
  revisions: t.field({
    type: [RevisionType],
    description: 'The last five, newest first. Fewer where the package quota has needed the room.',
    resolve: (fn) => fn.revisions.map((revision) => ({ ...revision, fn })).reverse(),
  }),
}));

ownedMutation('rollbackFunction', functionCatalog, {
  description: "Goes back to a revision's code and entrypoint. The next call sees it.",
  input: (t) => ({
    ...selectorFields(t),
    revision: t.int({ description: 'Unless given, the one before the one that was last deployed.' }),
  }),
  returns: { field: 'function', type: FunctionType, description: 'The function as it is now.' },
  change: ({ revisions }, tenant, input) => revisions.rollback(tenant, input.name, input.revision),
});
