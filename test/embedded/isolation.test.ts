// Every root field of the schema, as each kind of caller, over each transport.
import { describe, expect, test } from 'vitest';
import { schema } from '../../src/api/graphql/schema/index.ts';
import * as op from '../generated/operations.ts';
import { type Api, answering, type Transport } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { built, zipped } from '../support/builds.ts';
import { listenTo } from '../support/endpoint.ts';
import { startIssuer } from '../support/issuer.ts';
import { startServer } from '../support/server.ts';

/** `own`: about a tenant's things. `open`: the same for all. `admin`: for no tenant. */
type Row = [audience: 'own' | 'open' | 'admin', selection: string];

// Everything of the owner's has the word "private" in its name. Words in capitals, such as NS, stand for real values.
const one = (name: string) => `(namespace: "NS", name: "${name}")`;
const listed: Row = ['own', '{ totalCount nodes { name } }'];
const change = (input: string, audience: Row[0] = 'own'): Row => [
  audience,
  `(input: {${input}}) { userErrors { code message } }`,
];
const inTenant = (name: string, more = '') => change(`namespace: "NS", name: "${name}" ${more}`);
const onTenant = (more = '') => change(`name: "NS" ${more}`, 'admin');

const table: Record<'query' | 'subscription' | 'mutation', Record<string, Row>> = {
  query: {
    viewer: ['open', '{ admin }'],
    languages: ['open', '{ language }'],
    lintCode: ['open', '(language: NODEJS, code: "1") { ok }'],
    lintArchive: ['open', `(archiveBase64: "${zipped({ 'a.js': '1' }).archiveBase64}") { ok }`],
    schedulePreview: ['open', '(cron: "@yearly", first: 1)'],
    system: ['admin', '{ backend }'],
    node: ['own', '(id: "NODE") { ... on Function { name code } }'],
    namespace: ['own', '(name: "NS") { functions { nodes { name } } }'],
    namespaces: [
      'own',
      '(labelSelector: "!trial", last: 50) { totalCount nodes { functions { nodes { name } } } }',
    ],
    plan: ['admin', '(name: "private") { name }'],
    plans: ['admin', '{ nodes { name } }'],
    manifestDifference: [
      'own',
      '(manifest: {name: "private"}, dropped: ["NS"], prune: true) { steps { name } problems { code message } }',
    ],
    manifestTenants: ['own', '(name: "private") { totalCount nodes { functions { nodes { name } } } }'],
    namespaceSummary: ['open', '{ total }'],
    function: ['own', `${one('private')} { code logs { text } }`],
    functions: listed,
    instances: ['own', '(namespace: "NS") { function { name } }'],
    environment: ['own', `${one('private')} { name }`],
    environments: listed,
    package: ['own', `${one('private-pkg')} { name }`],
    packages: listed,
    httpTrigger: ['own', `${one('private-route')} { name }`],
    httpTriggers: listed,
    timeTrigger: ['own', `${one('private')} { name }`],
    timeTriggers: listed,
    domain: ['own', '(host: "private.example") { host namespace { name } }'],
    domains: ['own', '{ totalCount nodes { host } }'],
    secrets: ['own', '(namespace: "NS") { name }'],
    configMap: ['own', `${one('private')} { name entries { value } }`],
    configMaps: ['own', '(namespace: "NS") { name }'],
    adminTokens: ['admin', '{ name }'],
    webhooks: ['admin', '{ name }'],
    webhook: ['admin', '(name: "private") { deliveries { totalCount } }'],
    webhookDelivery: ['admin', '(id: "DELIVERY") { body }'],
    storedArchives: ['admin', '{ nodes { path } }'],
    auditLog: ['own', '(tenant: "NS") { totalCount nodes { target } }'],
    usageReport: [
      'own',
      '(tenant: "NS", from: "2020-01-01", to: "2100-01-01", byFunction: true) { nodes { functionName } }',
    ],
    tenantTokens: ['own', '(namespace: "NS") { name }'],
    job: ['own', '(id: "JOB") { functionName request { body } }'],
    jobs: ['own', '(namespace: "NS") { totalCount nodes { functionName } }'],
  },
  subscription: {
    namespaceEvents: ['own', '(name: "NS") { kind namespace { functions { nodes { name } } } }'],
    namespacePhaseChanged: ['own', '(search: "NS") { kind namespace { functions { nodes { name } } } }'],
    namespaceSummaryChanged: ['open', '{ total }'],
    functionEvents: ['own', '(namespace: "NS") { kind function { name } }'],
    jobEvents: ['own', '(namespace: "NS") { kind job { functionName } }'],
    limitEvents: ['own', '(namespace: "NS") { kind crossing { private: limit } }'],
    functionLogs: ['own', `${one('private')} { text }`],
    buildLog: ['own', `${one('private-built-pkg')} { text }`],
  },
  // In an order in which each succeeds for the owner.
  mutation: {
    onboardTenant: onTenant(),
    onboardTenants: change('tenants: [{name: "NS"}]', 'admin'),
    updateTenant: onTenant('displayName: "x"'),
    retireTenant: onTenant(),
    suspendTenant: onTenant(),
    resumeTenant: onTenant(),
    updateTenantQuota: onTenant('quota: []'),
    setPlan: change('name: "private"', 'admin'),
    deletePlan: change('name: "private"', 'admin'),
    addDomain: change('namespace: "NS", host: "new.example"', 'admin'),
    removeDomain: change('host: "private.example"', 'admin'),
    moveFissionArchive: change('namespace: "NS", name: "private-pkg", role: SOURCE, upload: "0"', 'admin'),
    handOverArchive: change('namespace: "NS", name: "private-pkg", role: SOURCE, path: "", url: ""', 'admin'),
    moveFissionArchivesBack: change('namespace: "NS", name: "private-pkg"', 'admin'),
    createAdminToken: change('name: "new"', 'admin'),
    revokeAdminToken: change('id: "TOKEN"', 'admin'),
    createWebhook: change('name: "new", url: ""', 'admin'),
    updateWebhook: change('name: "private", enabled: false', 'admin'),
    rotateWebhookSecret: change('name: "private"', 'admin'),
    testWebhook: change('name: "private"', 'admin'),
    redeliverWebhook: change('id: "DELIVERY"', 'admin'),
    redeliverDeadDeliveries: change('name: "private"', 'admin'),
    deleteWebhook: change('name: "private"', 'admin'),
    resyncTenant: change('name: "NS"'),
    invokeFunction: inTenant('private'),
    enqueueJob: change('namespace: "NS", functionName: "private"'),
    retryJob: change('id: "JOB"'),
    cancelJob: change('id: "JOB"'),
    retryJobs: change('namespace: "NS"'),
    cancelJobs: change('namespace: "NS"'),
    createFunction: inTenant('new', 'language: NODEJS, code: "1"'),
    updateFunction: inTenant('private', 'code: "exports.a = () => 2", canary: {percent: 1}'),
    promoteCanary: inTenant('private', 'percent: 2'),
    abortCanary: inTenant('private'),
    rollbackFunction: inTenant('private', 'revision: 2'),
    createEnvironment: inTenant('new', 'language: NODEJS'),
    updateEnvironment: inTenant('private', 'poolSize: 1'),
    deleteEnvironment: inTenant('private'),
    createHttpTrigger: inTenant('more', 'functions: [{name: "private"}]'),
    updateHttpTrigger: inTenant('private-route', 'public: true'),
    deleteHttpTrigger: inTenant('private-route'),
    createTimeTrigger: inTenant('new', 'functionName: "private", cron: "@yearly"'),
    updateTimeTrigger: inTenant('private', 'cron: "@monthly"'),
    deleteTimeTrigger: inTenant('private'),
    setSecret: inTenant('private', 'entries: []'),
    deleteSecret: inTenant('private'),
    setConfigMap: inTenant('private', 'entries: []'),
    deleteConfigMap: inTenant('private'),
    createTenantToken: inTenant('new'),
    revokeTenantToken: change('namespace: "NS", id: "TOKEN"'),
    deleteFunction: inTenant('private'),
    rebuildPackage: inTenant('private-built-pkg'),
  },
};

test('the table has every root field', () => {
  for (const [operation, rows] of Object.entries(table))
    expect(Object.keys(rows).sort()).toEqual(Object.keys(schema.getRootType(operation).getFields()).sort());
});

/** A tenant with one of everything. */
async function furnish(admin: Api) {
  const { name: namespace } = await admin.onboard(uniqueName('owner'), {
    quota: [{ resource: 'schedules', limit: '5' }],
  });
  const ref = { namespace, name: 'private' };
  const code = answering('context.request.rawBody?.length ? fail() : console.log("private")');
  const { id } = await admin.deploy({ ...ref, public: false, code });
  await admin.change(op.InvokeFunctionDocument, ref);
  await admin.change(op.AddDomainDocument, { namespace, host: 'private.example' });
  const source = zipped({
    'index.js': '1',
    'package.json': JSON.stringify({
      scripts: { postinstall: 'echo private' },
      dependencies: { a: 'file:a' },
    }),
    'a/package.json': '{}',
  });
  await admin.deploy({ namespace, name: 'private-built', ...source });
  await built(admin, namespace, 'private-built');
  await admin.change(op.SetPlanDocument, { name: 'private' });
  await admin.change(op.CreateEnvironmentDocument, { ...ref, language: 'NODEJS' });
  // Four of five, so that the tenant nears a limit.
  for (const name of ['private', 'second', 'third', 'fourth'])
    await admin.change(op.CreateTimeTriggerDocument, {
      namespace,
      name,
      functionName: 'private',
      cron: '@yearly',
    });
  for (const set of [op.SetSecretDocument, op.SetConfigMapDocument])
    await admin.change(set, { ...ref, entries: [], manifest: { name: 'private' } });
  const { created } = await admin.change(op.CreateTenantTokenDocument, ref);
  const call = { namespace, functionName: 'private', maxAttempts: 1 };
  await admin.change(op.EnqueueJobDocument, {
    ...call,
    runAt: new Date(Date.now() + 86_400_000).toISOString(),
  });
  const { job } = await admin.change(op.EnqueueJobDocument, { ...call, body: 'fail' });
  await expect.poll(async () => (await admin.send(op.JobDocument, { id: job.id })).status).toBe('DEAD');
  await listenTo(admin, 'private');
  const { delivery } = await admin.change(op.TestWebhookDocument, { name: 'private' });
  return { NS: namespace, NODE: id, TOKEN: created.token.id, JOB: job.id, DELIVERY: delivery.id };
}

const nowhere = {
  NS: 'nowhere',
  NODE: btoa('Function:nowhere/private/0'),
  TOKEN: '0',
  JOB: '0',
  DELIVERY: '0',
};
const filledIn = (selection: string, values: typeof nowhere) =>
  selection.replace(/"(NS|NODE|TOKEN|JOB|DELIVERY)"/g, (_, name) => `"${values[name]}"`);
const codesOf = ({ errors }) => errors?.map(({ extensions }) => extensions.code);

describe.each<Transport>(['http', 'sse', 'ws'])('over %s', (transport) => {
  test('each caller gets what is theirs and no more', async () => {
    const issuer = await startIssuer();
    const { admin } = await startServer({
      settings: { TENANTRY_OIDC_ISSUERS: JSON.stringify(issuer.settings) },
    });
    const owned = await furnish(admin);
    const owner = await admin.withNewToken(owned.NS);
    const reader = await admin.withNewToken(owned.NS, { scope: 'READ' });
    const caller = await admin.withNewToken(owned.NS, { scope: 'CALL' });
    const stranger = await admin.withNewToken((await admin.onboard('stranger')).name);
    const readOnlyAdmin = admin.as(await issuer.tokenOf('watcher'));

    for (const [operation, rows] of Object.entries(table)) {
      if (operation === 'subscription' && transport === 'http') continue;
      for (const [field, [audience, selection]] of Object.entries(rows)) {
        const ask = (api: Api, values = owned) =>
          api.raw(`${operation} { ${field} ${filledIn(selection, values)} }`, {}, transport);
        const expectForbidden = async (api: Api) =>
          expect(codesOf(await ask(api)), field).toEqual(['FORBIDDEN']);
        const expectAllowed = async (api: Api) => {
          const { data, errors } = await ask(api);
          expect([errors, data[field].userErrors ?? []], field).toEqual([undefined, []]);
          if (audience === 'own' && operation !== 'mutation')
            expect(JSON.stringify(data), field).toContain('private');
        };

        expect(codesOf(await ask(admin.as(undefined))), field).toEqual(['UNAUTHENTICATED']);
        await (operation === 'mutation' ? expectForbidden : expectAllowed)(readOnlyAdmin);
        await (operation === 'mutation' || audience === 'admin' ? expectForbidden : expectAllowed)(reader);
        await (['viewer', 'invokeFunction', 'enqueueJob'].includes(field) ? expectAllowed : expectForbidden)(
          caller,
        );

        const toStranger = await ask(stranger);
        const ofNothing = JSON.stringify(await ask(stranger, nowhere));
        expect(
          JSON.stringify(toStranger).replaceAll(owned.NS, nowhere.NS).replaceAll(owned.JOB, nowhere.JOB),
          field,
        ).toBe(ofNothing);
        expect(JSON.stringify(toStranger.data ?? {}), field).not.toMatch(/private|"total(Count)?":[2-9]/);
        if (operation === 'mutation') expect(toStranger.data?.[field].userErrors, field).not.toEqual([]);

        await (audience === 'admin' ? expectForbidden : expectAllowed)(owner);
      }
    }
  });
});

test('without a sandbox, a tenant can make only the changes that put no code to work', async () => {
  const { admin } = await startServer({ lacksSandbox: true });
  const owned = await furnish(admin);
  const owner = await admin.withNewToken(owned.NS);
  const closed: string[] = [];
  for (const [field, [audience, selection]] of Object.entries(table.mutation)) {
    if (audience === 'admin') continue;
    const mutation = `mutation { ${field} ${filledIn(selection, owned)} }`;
    const asOwner = await owner.raw(mutation);
    if (asOwner.errors) {
      expect(asOwner.errors, field).toMatchObject([
        { message: expect.stringContaining('it lacks the full sandbox'), extensions: { code: 'FORBIDDEN' } },
      ]);
      closed.push(field);
    }
    const { data } = asOwner.errors ? await admin.raw(mutation) : asOwner;
    expect(data[field].userErrors, field).toEqual([]);
  }
  expect(closed).toEqual([
    'createFunction',
    'updateFunction',
    'promoteCanary',
    'rollbackFunction',
    'createEnvironment',
    'updateEnvironment',
    'setSecret',
    'setConfigMap',
    'rebuildPackage',
  ]);
});
