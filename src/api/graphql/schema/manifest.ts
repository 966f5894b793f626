import type { Asker } from '../../../manifests/request.ts';
import type {
  Difference,
  FieldChange,
  Problem,
  Remark,
  Step,
  StepAction,
  StepKind,
} from '../../../manifests/steps.ts';
import { maxTenantsAtOnce } from '../../../manifests/wanted.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import { type Caller, hasScope, visibleRecords } from '../../auth/caller.ts';
import { builder, described, readsTheCluster } from './builder.ts';
import { requireOtherHost } from './domain.ts';
import { NamespaceConnection } from './namespace-list.ts';
import { ownedIdOf } from './owned.ts';
import { pageArgs, pageOf } from './paging.ts';
import { userErrorMeanings } from './payload.ts';

const KindEnum = builder.enumType('ManifestStepKind', {
  description: 'What a step changes.',
  values: described<StepKind>({
    PLAN: 'A plan.',
    TENANT: 'A tenant, or its settings.',
    ENVIRONMENT: 'An environment.',
    SECRET: 'A secret.',
    CONFIG_MAP: 'A config map.',
    FUNCTION: 'A function.',
    ROUTE: 'An HTTP trigger.',
    SCHEDULE: 'A time trigger.',
    DOMAIN: 'A domain.',
  }),
});

const ActionEnum = builder.enumType('ManifestStepAction', {
  description: 'What a step does.',
  values: described<StepAction>({
    CREATE: 'It makes something new, or makes a tenant of a namespace.',
    UPDATE: 'It changes something that exists.',
    REVIVE: 'It brings back a retired tenant.',
    WAIT: "Its mutation changes nothing, and answers with a function's rollout that is under way.",
    DELETE: 'It deletes something that the manifest made and no longer lists.',
    DETACH: 'It retires a tenant that the manifest made and no longer lists. Its data is kept.',
  }),
});

const ProblemCodeEnum = builder.enumType('ManifestProblemCode', {
  description: 'The kind of a ManifestProblem: a UserErrorCode, or FORBIDDEN.',
  values: described<Problem['code']>({ ...userErrorMeanings, FORBIDDEN: 'The caller may not change it.' }),
});

const ChangeType = builder.objectRef<FieldChange>('ManifestFieldChange').implement({
  description: 'One field that a step changes, for a person to read. Long values are cut short.',
  fields: (t) => ({
    field: t.exposeString('field', { description: 'Such as `plan` or `limits.instances`.' }),
    from: t.exposeString('from', {
      nullable: true,
      description: 'Null if it has no value. That of a secret or a variable is a placeholder.',
    }),
    to: t.exposeString('to', {
      nullable: true,
      description: 'Null if it gets no value. A hidden one is as for `from`.',
    }),
  }),
});

const StepType = builder.objectRef<Step>('ManifestStep').implement({
  description: 'One ordinary mutation that brings the server closer to the manifest.',
  fields: (t) => ({
    kind: t.expose('kind', { type: KindEnum, description: 'What it changes.' }),
    action: t.expose('action', { type: ActionEnum, description: 'What it does.' }),
    tenant: t.exposeString('tenant', { nullable: true, description: 'Its tenant. Null for a plan.' }),
    name: t.exposeString('name', { description: 'The name of what it changes.' }),
    changes: t.expose('changes', { type: [ChangeType], description: 'The fields that differ.' }),
    mutation: t.exposeString('mutation', { description: 'The mutation to send, such as `setPlan`.' }),
    input: t.field({
      type: 'JSON',
      description: "That mutation's `input`.",
      async resolve({ input }, _args, { answer }) {
        await answer.spend(JSON.stringify(input));
        return input;
      },
    }),
    needsCode: t.boolean({
      description: "Whether the caller must add the function's code to the input.",
      resolve: ({ needsCode = false }) => needsCode,
    }),
    neededKeys: t.stringList({
      description:
        "The keys of a secret that the caller must add to the input's `entries`, with their values.",
      resolve: ({ neededKeys = [] }) => neededKeys,
    }),
    compareAgain: t.boolean({
      description:
        'Whether what the tenant holds can be read only after this step. Ask for its difference again then.',
      resolve: ({ compareAgain = false }) => compareAgain,
    }),
  }),
});

const pathHelp = {
  description: 'The keys that lead to its place in the manifest, which may not have them all.',
};

const ProblemType = builder.objectRef<Problem>('ManifestProblem').implement({
  description: 'A reason why the manifest cannot be applied.',
  fields: (t) => ({
    code: t.expose('code', { type: ProblemCodeEnum, description: 'What kind of problem it is.' }),
    path: t.exposeStringList('path', pathHelp),
    message: t.exposeString('message', { description: 'The problem, in words for a person.' }),
    leavesOut: t.exposeString('leavesOut', {
      nullable: true,
      description:
        'Null for a mistake in the manifest. Otherwise the tenant whose state is in the way. Its contents have no steps, and all other steps can be sent.',
    }),
  }),
});

const RemarkType = builder.objectRef<Remark>('ManifestRemark').implement({
  description: 'Something that the steps leave as it is, and why.',
  fields: (t) => ({
    path: t.exposeStringList('path', pathHelp),
    message: t.exposeString('message', { description: 'The remark, in words for a person.' }),
    drift: t.boolean({
      description: 'Whether the server will still differ from the manifest, as a suspended tenant does.',
      resolve: ({ drift = false }) => drift,
    }),
  }),
});

const DifferenceType = builder.objectRef<Difference>('ManifestDifference').implement({
  description: 'How the server differs from a manifest.',
  fields: (t) => ({
    steps: t.expose('steps', {
      type: [StepType],
      description:
        "Each tenant's are in the order in which to send them. Send none if a problem has no `leavesOut`.",
    }),
    problems: t.expose('problems', { type: [ProblemType], description: 'Empty if it can be applied.' }),
    remarks: t.expose('remarks', { type: [RemarkType], description: 'What a person should also know.' }),
    stylesNeeded: t.stringList({
      description:
        "The functions, as `tenant/name`, whose routes may clash depending on a style that is left out. Ask again with each one's `codeStyle`, which a lint tells.",
      resolve: ({ stylesNeeded }) => [...stylesNeeded],
    }),
  }),
});

const LeavingInput = builder.inputType('ManifestLeavingInput', {
  description: 'Tenants that are about to leave a plan, and so do not keep it from being pruned.',
  fields: (t) => ({
    plan: t.string({ required: true, description: "The plan's name." }),
    tenants: t.int({
      required: true,
      description: 'How many tenants the steps take off it, less those that they put on it.',
    }),
  }),
});

function askerOf(caller: Caller): Asker {
  const manages = hasScope(caller, 'MANAGE');
  return {
    admin: caller.admin,
    ownTenant: caller.namespace,
    maySetSecrets: manages && caller.deployRefusal === undefined,
    deployRefusal: manages ? caller.deployRefusal : undefined,
  };
}

builder.queryFields((t) => ({
  manifestDifference: t.field({
    type: DifferenceType,
    description:
      'Checks a manifest, and gives the steps that would make the server match it. It changes nothing. ' +
      'Plans are compared only when no tenants are given or dropped.',
    extensions: { cost: 10 * readsTheCluster.cost },
    args: {
      manifest: t.arg({
        type: 'JSON',
        required: true,
        description: `A manifest with at most ${maxTenantsAtOnce} tenants, and digests in place of code and secrets.`,
      }),
      dropped: t.arg.stringList({
        description: `For a prune: up to ${maxTenantsAtOnce} of \`manifestTenants\` that the manifest no longer lists.`,
      }),
      leaving: t.arg({
        type: [LeavingInput],
        description: "For a prune of plans: how the tenants' steps change who is on each.",
      }),
      prune: t.arg.boolean({ description: 'Remove what the manifest made and no longer lists.' }),
      revive: t.arg.boolean({ description: 'Bring back the retired tenants that it lists.' }),
      adopt: t.arg.boolean({ description: 'Make the manifest the owner of all that it lists.' }),
    },
    resolve: (_root, { manifest, dropped, leaving, prune, revive, adopt }, { caller, services, share }) =>
      services().manifests.difference(manifest, {
        dropped: dropped ?? [],
        leaving: new Map(leaving?.map(({ plan, tenants }) => [plan, tenants])),
        prune: prune ?? false,
        revive: revive ?? false,
        adopt: adopt ?? false,
        asker: askerOf(caller),
        pacer: share.pacer,
        checkHost: (host) => requireOtherHost(caller, host),
        idOf: (type, tenant, object) => ownedIdOf({ name: type }, { name: tenant }, object),
      }),
  }),
  manifestTenants: t.field({
    type: NamespaceConnection,
    description: 'The live tenants that a manifest made, or made something in, sorted by name.',
    args: { name: t.arg.string({ required: true, description: "The manifest's name." }), ...pageArgs },
    resolve: (_root, { name, ...page }, { caller, services }) =>
      pageOf<NamespaceRecord>(page, {
        keyOf: (record) => record.name,
        itemsAfter: (key) =>
          services().manifests.reach.among(name, visibleRecords(services().manager.records, caller, key)),
      }),
  }),
}));
