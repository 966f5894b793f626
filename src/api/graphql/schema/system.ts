import type { WatchHealth } from '../../../cluster/list-watch.ts';
import { type HistoryKind, historyKinds } from '../../../history/outbox.ts';
import { fingerprint } from '../../../lib/hash.ts';
import { type Caller, hasScope, visibleRecord } from '../../auth/caller.ts';
import type { SystemInfo } from '../../services.ts';
import { builder } from './builder.ts';
import { NamespaceRecordType } from './namespace.ts';
import { ScopeEnum } from './token.ts';

const ViewerType = builder.objectRef<Caller>('Viewer').implement({
  description: 'The caller.',
  fields: (t) => ({
    subject: t.exposeString('subject', { description: 'Who the credential says that the caller is.' }),
    identity: t.string({
      description:
        'Opaque, and no secret. It is the same for each token of one login, and for tokens of one name that belong to one tenant or to the admins.',
      resolve: ({ issuer, name, admin, namespace }) => fingerprint([issuer, name, admin, namespace?.uid]),
    }),
    admin: t.exposeBoolean('admin', { description: 'Whether its rights are over every tenant.' }),
    scope: t.expose('scope', { type: ScopeEnum, description: 'What it may do. A read-only admin has READ.' }),
    functionNames: t.exposeStringList('functionNames', {
      nullable: true,
      description: 'The only functions that it may call, if its token names any.',
    }),
    deployRefusal: t.exposeString('deployRefusal', {
      nullable: true,
      description:
        'Why it may not deploy code or change what runs, if its scope would let it but the server has no sandbox.',
    }),
    backend: t.string({
      description:
        '`embedded` or `kubernetes`. Only on Kubernetes can it run images of its own and limit CPU.',
      resolve: (_caller, _args, { system }) => system.backend,
    }),
    tokenId: t.exposeString('tokenId', {
      nullable: true,
      description: 'The id of its credential, if that is a tenant token or a named admin token.',
    }),
    expiresAt: t.expose('expiresAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When its credential stops working.',
    }),
    namespaceName: t.string({
      nullable: true,
      description: "The name of a tenant's own namespace, whatever the scope. Null for an admin.",
      resolve: ({ namespace }) => namespace?.name,
    }),
    namespace: t.field({
      type: NamespaceRecordType,
      nullable: true,
      description:
        "A tenant's own namespace, onboarded on first use. Null for an admin, and with the scope CALL.",
      resolve(caller, _args, { services }) {
        // All that the tenant has can be reached from its record.
        if (!hasScope(caller, 'READ')) return null;
        const record =
          caller.namespace && visibleRecord(services().manager.records, caller, caller.namespace.name);
        return record && services().tenants.settled(record);
      },
    }),
  }),
});

const WatchType = builder.objectRef<WatchHealth>('WatchHealth').implement({
  description: 'One of the watches through which the server follows the cluster. All tenants share them.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'The resource that it watches.' }),
    healthy: t.boolean({
      description: 'Whether it is open.',
      resolve: ({ synced, error }) => synced && !error,
    }),
    synced: t.exposeBoolean('synced', {
      description: 'Whether it has been open at all since the server started.',
    }),
    error: t.exposeString('error', { nullable: true, description: 'What keeps it down, while it is.' }),
    lastContactAt: t.expose('lastContactAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When the cluster last opened it or sent anything on it.',
    }),
    lists: t.exposeInt('lists', {
      description: 'How often everything was listed: once at start, then after each gap.',
    }),
    failures: t.exposeInt('failures', { description: 'How often it has broken, stalled or failed to open.' }),
  }),
});

const LossType = builder.objectRef<[HistoryKind, number]>('HistoryLoss').implement({
  description: 'History of one kind that could not be stored.',
  fields: (t) => ({
    kind: t.string({ description: `One of: ${historyKinds.join(', ')}.`, resolve: ([kind]) => kind }),
    count: t.float({
      description: 'How many events, entries, calls or lines.',
      resolve: ([, count]) => count,
    }),
  }),
});

const HistoryType = builder.objectRef<SystemInfo>('HistoryHealth').implement({
  description: 'The store of events, usage, logs and the audit log.',
  fields: (t) => ({
    store: t.exposeString('historyStore', { description: '`sqlite` or `postgresql`.' }),
    problem: t.string({
      nullable: true,
      description: 'Why it cannot be written, while it cannot.',
      resolve: ({ history }) => history.problem,
    }),
    lost: t.field({
      type: [LossType],
      description: "What the leader has had to drop since it started. Each replica's metrics have its own.",
      resolve: ({ history }) => [...history.lost],
    }),
  }),
});

const SystemType = builder.objectRef<SystemInfo>('System').implement({
  description: 'The server itself.',
  fields: (t) => ({
    backend: t.exposeString('backend', { description: '`embedded` or `kubernetes`.' }),
    version: t.exposeString('version', { description: "Tenantry's version." }),
    ready: t.boolean({
      description: 'Whether it serves calls, as `/readyz` tells.',
      resolve: ({ readiness }) => readiness.ready,
    }),
    problems: t.stringList({
      description: 'What keeps it from being ready, from following the cluster, or from writing.',
      resolve: ({ readiness }) => readiness.problems,
    }),
    history: t.field({
      type: HistoryType,
      description: 'The health of the history store.',
      resolve: (system) => system,
    }),
    watches: t.field({
      type: [WatchType],
      description: 'The health of each watch.',
      resolve: (system) => system.watches(),
    }),
  }),
});

builder.queryFields((t) => ({
  viewer: t.field({
    type: ViewerType,
    description: 'The caller. It is the one query that needs no scope.',
    skipTypeScopes: true,
    resolve: (_root, _args, { caller }) => caller,
  }),
  system: t.field({
    type: SystemType,
    description: 'The server and its health. It answers even while the server is not ready. Admin only.',
    authScopes: { admin: true },
    resolve: (_root, _args, { system }) => system,
  }),
}));
