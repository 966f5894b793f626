import type { RevisionState } from '../../../functions/revisions/revisions.ts';
import type { FunctionView } from '../../../functions/views/function-view.ts';
import type { Context } from '../context.ts';
import { builder, described, readsTheCluster } from './builder.ts';
import { FunctionType, functionCatalog } from './function.ts';
import { StyleEnum } from './language.ts';
import { expectedIdField, ownedMutation, selectorFields } from './owned.ts';
import { PackageType } from './package.ts';

type RevisionView = FunctionView['revisions'][number] & { readonly fn: FunctionView };

const packageOf = ({ fn, package: name }: RevisionView, { services }: Context) =>
  services().views.packages.get(fn.tenant, name);

const RevisionStateEnum = builder.enumType('RevisionState', {
  description: 'Where a revision stands.',
  values: described<RevisionState>({
    BUILDING: 'Its package is being built.',
    CHECKING: 'It is being loaded on one instance, and gets no calls yet.',
    CANARY: 'It gets a share of the calls.',
    SERVING: "It gets the calls, apart from a canary's share.",
    FAILED: 'It failed to build or to load, or was called off before it served: `error` says which.',
    EARLIER: 'It was the serving one before, and can be rolled back to.',
  }),
});

export const RevisionType = builder.objectRef<RevisionView>('FunctionRevision').implement({
  description: "One deployment of a function's code.",
  fields: (t) => ({
    number: t.exposeInt('number', { description: 'From 1, and never used again for this function.' }),
    active: t.boolean({
      description:
        'Whether calls go to it. They do even if it has failed, when it was deployed with no check.',
      resolve: ({ number, fn }) => number === fn.activeRevision,
    }),
    state: t.expose('state', { type: RevisionStateEnum, description: 'Where it stands.' }),
    error: t.exposeString('error', { nullable: true, description: 'Why it is FAILED.' }),
    image: t.string({
      nullable: true,
      description: 'Its container image, if it is one.',
      resolve: ({ image }) => image?.image,
    }),
    port: t.int({
      nullable: true,
      description: 'The port on which its image listens.',
      resolve: ({ image }) => image?.port,
    }),
    command: t.stringList({
      nullable: true,
      description: "What is run in its image. Empty for the image's own entrypoint.",
      resolve: ({ image }) => image?.command,
    }),
    unchecked: t.boolean({
      description: 'Whether it took over with no check, and has not been seen to load since.',
      resolve: ({ unchecked }) => unchecked === true,
    }),
    asCanary: t.boolean({
      description: 'Whether it was last deployed as a canary. Its `state` and `error` say how that went.',
      resolve: ({ asCanary }) => asCanary === true,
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
    style: t.field({
      type: StyleEnum,
      nullable: true,
      description: 'How its code is called. Null for a container image.',
      resolve: (revision, _args, context) => packageOf(revision, context)?.style,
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
      'The number of the revision that was last deployed or rolled back to. It may not serve yet. A deploy that was refused does not count.',
    resolve: (fn) => fn.latestRevision,
  }),
  servingRevision: t.int({
    nullable: true,
    description: 'The number of the revision that is SERVING, if one is.',
    resolve: (fn) => fn.revisions.find(({ state }) => state === 'SERVING')?.number,
  }),
  revisions: t.field({
    type: [RevisionType],
    description:
      'Five at most, newest first. Failed ones are dropped first, and the last that served never is. Fewer where the package quota has needed the room.',
    args: { number: t.arg.int({ description: 'Only the one with this number.' }) },
    resolve: (fn, { number }) =>
      fn.revisions
        .filter((revision) => number == null || revision.number === number)
        .map((revision) => ({ ...revision, fn }))
        .reverse(),
  }),
}));

ownedMutation('rollbackFunction', functionCatalog, {
  description:
    "Goes back to a revision's code, style and entrypoint. They must load first, and the next call then sees them.",
  input: (t) => ({
    ...selectorFields(t),
    ...expectedIdField(t),
    revision: t.int({
      description: 'Unless given, the last that served before the one that was last deployed.',
    }),
    check: t.boolean({ description: 'False lets it take over with no proof that it loads.' }),
  }),
  returns: { field: 'function', type: FunctionType, description: 'The function as it is now.' },
  change: ({ revisions }, tenant, input) => revisions.rollback(tenant, input.name, input),
});
