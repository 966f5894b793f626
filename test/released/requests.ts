// What is asked of a release when it is recorded. Changing this changes no recording that exists.
import * as op from '../generated/operations.ts';
import { portraitQuery, sampleAnswers } from '../support/sample-tenant.ts';
import { zip } from '../support/zip.ts';
import type { SavedRequest } from './exchange.ts';

export interface Credentials {
  readonly reader: string;
  readonly revoked: string;
  readonly login: string;
}

/** Wording is not promised, but codes and statuses are. */
const wording = ['message', 'error', 'output', 'reason'];
const times = [
  'createdAt',
  'creationTimestamp',
  'created_at',
  'updated_at',
  'at',
  'from',
  'since',
  'nextRuns',
  'next_run',
  'lastRun',
  'expiresAt',
  'expires_at',
];
const ofOneRun = [
  'id',
  'uid',
  'requestId',
  'cursor',
  'endCursor',
  'secret',
  'upload',
  'resourceVersion',
  'resourceversion',
  'latencyMs',
  'latency_ms',
  'coldStart',
  'durationMs',
  'instances',
  'headers',
  'parts',
];
const varying = [...wording, ...times, ...ofOneRun];

export const answering = (text: string) => `module.exports = async () => ({ status: 200, body: '${text}' });`;
const zipped = (text: string) => zip({ 'index.js': answering(text) }).toString('base64');

function graphql(query: unknown, variables: object = {}, more: Partial<SavedRequest> = {}): SavedRequest {
  const text = String(query).replace(/\s+/g, ' ').trim();
  const title = /^\w+ \w+/.exec(text)[0];
  return { title, path: '/graphql', json: { query: text, variables }, varying, ...more };
}

/** These read the stored data and change nothing, so even ids and times must be as they were. */
export function readsOfStoredData({ reader, revoked, login }: Credentials): SavedRequest[] {
  const exactly = { varying: [...wording, 'requestId'] };
  const call = (path: string): SavedRequest => ({ title: `GET ${path}`, port: 'router', path, ...exactly });
  return [
    graphql('query Tenants { namespaces { nodes { id uid name phase owner suspended } } }', {}, exactly),
    graphql(portraitQuery, { name: 'acme' }, exactly),
    graphql(
      'query Quota { namespace(name: "acme") { quota { resource limit } } }',
      {},
      { listsMayGrow: true },
    ),
    graphql(op.ResourcesDocument, { namespace: 'acme' }, exactly),
    graphql(op.TenantTokensDocument, { namespace: 'acme' }, exactly),
    ...Object.keys(sampleAnswers).map((path) => call(`/acme${path}`)),
    call('/acme/built'),
    call('/acme/service'),
    call('/paused/hello'),
    call('/retired/hello'),
    { title: 'a private call', path: '/fn/acme/service' },
    graphql('query Reader { viewer { admin namespace { name } } }', {}, { token: reader }),
    graphql('query Revoked { viewer { admin } }', {}, { token: revoked }),
    {
      title: "a login's function",
      token: login,
      path: '/console/api/functions/mine/invoke',
      json: {},
      varying,
    },
  ];
}

export function clientCalls({ reader, login }: Credentials): SavedRequest[] {
  const change = (mutation: unknown, input: object, more = {}) => graphql(mutation, { input }, more);
  const named = (name: string, input: object = {}) => ({ namespace: 'fresh', name, ...input });
  const rest = (method: string, path: string, more: Partial<SavedRequest> = {}): SavedRequest => ({
    title: `${method} ${path}`,
    token: login,
    method,
    path: `/console/api${path}`,
    // Fission's objects are passed on whole, with their bookkeeping.
    varying: [...varying, 'annotations', 'package', 'packageref'],
    ...more,
  });
  const entries = [{ key: 'key', value: 'value' }];
  const hello = named('hello', { language: 'NODEJS', code: answering('one'), public: true });
  return [
    { title: 'health', path: '/healthz' },
    { title: 'readiness', path: '/readyz' },
    { title: 'an upload', path: '/uploads', zip: zipped('uploaded'), varying },
    graphql(op.ViewerDocument),
    graphql(op.TenantsDocument, { first: 2, phases: ['ACTIVE'] }),
    graphql(op.NamespaceEventsDocument, { name: 'paused' }, { events: 2 }),
    graphql(op.LintCodeDocument, { language: 'NODEJS', code: 'module.exports = (' }),

    change(op.OnboardTenantDocument, { name: 'fresh', wait: true }),
    change(op.OnboardTenantDocument, { name: 'Not Valid' }),
    change(op.OnboardTenantsDocument, { tenants: [{ name: 'retired' }, { name: 'kube-x' }], wait: true }),
    { title: 'a call to a tenant that is back', port: 'router', path: '/retired/hello' },
    change(op.ResumeTenantDocument, { name: 'paused' }),
    change(op.SuspendTenantDocument, { name: 'paused' }),
    change(op.SuspendTenantDocument, { name: 'acme' }, { token: reader }),
    change(
      op.UpdateTenantQuotaDocument,
      { name: 'fresh', quota: [{ resource: 'pods', limit: '3' }] },
      { varying: ['quota'] },
    ),
    change(op.CreateTenantTokenDocument, named('ci', { scope: 'INVOKE' })),

    change(op.SetSecretDocument, named('db', { entries }), { varying: [] }),
    change(op.SetConfigMapDocument, named('site', { entries })),
    change(op.CreateFunctionDocument, hello),
    change(op.CreateFunctionDocument, hello),
    graphql(op.FunctionEventsDocument, { namespace: 'fresh' }, { events: 2 }),
    change(op.UpdateFunctionDocument, named('hello', { archiveBase64: zipped('two'), secrets: ['db'] })),
    change(op.UpdateFunctionDocument, named('hello', { timeoutSeconds: 5, expectedRevision: 1 })),
    change(op.InvokeFunctionDocument, named('hello')),
    change(op.RollbackFunctionDocument, named('hello')),
    graphql(op.FunctionDocument, named('hello')),
    graphql(op.FunctionDocument, named('hello'), { token: reader }),
    graphql(op.FunctionsDocument, { first: 2 }, { token: reader }),
    graphql(op.ConfigurationDocument, named('hello')),
    change(op.CreateEnvironmentDocument, named('own', { language: 'NODEJS', poolSize: 0 })),
    change(op.UpdateEnvironmentDocument, named('own', { memory: '128Mi' })),
    change(op.CreateHttpTriggerDocument, named('more', { prefix: '/more', functions: [{ name: 'hello' }] })),
    change(op.UpdateHttpTriggerDocument, named('more', { public: true, methods: ['PUT'] })),
    { title: 'a call by a prefix', port: 'router', method: 'PUT', path: '/fresh/more/x' },
    { title: 'a call with the wrong method', port: 'router', path: '/fresh/more/x', varying },
    change(op.CreateTimeTriggerDocument, named('leap', { functionName: 'hello', cron: '0 3 29 2 *' })),
    change(op.UpdateTimeTriggerDocument, named('leap', { method: 'GET' })),
    change(op.DeleteTimeTriggerDocument, named('leap')),
    change(op.DeleteHttpTriggerDocument, named('more')),
    change(op.DeleteEnvironmentDocument, named('own')),
    change(op.DeleteSecretDocument, named('db')),
    change(op.DeleteConfigMapDocument, named('site')),
    change(op.DeleteFunctionDocument, named('hello')),
    change(op.RetireTenantDocument, { name: 'fresh', mode: 'PURGE', wait: true }),

    rest('POST', '/auth', { json: { token: login } }),
    rest('GET', '/ns/status', { listsMayGrow: true }),
    rest('POST', '/functions', { json: { name: 'rest', language: 'nodejs', code: answering('one') } }),
    rest('POST', '/functions', { json: { name: 'rest', language: 'nodejs', code: answering('one') } }),
    rest('POST', '/functions', { form: { name: 'zipped', language: 'nodejs', archive: zipped('zipped') } }),
    rest('PUT', '/functions/rest/code', { json: { code: answering('two') } }),
    rest('PUT', '/functions/zipped/archive', { form: { archive: zipped('again') } }),
    rest('PUT', '/functions/rest/timeout', { json: { timeout: '30' } }),
    rest('GET', '/functions/rest'),
    rest('GET', '/functions/rest/logs'),
    rest('POST', '/functions/rest/invoke', { json: {} }),
    rest('POST', '/timetriggers', { json: { name: 'leap', functionName: 'rest', cron: '0 3 29 2 *' } }),
    rest('PUT', '/timetriggers/leap', { json: { subpath: '/tick' } }),
    rest('GET', '/timetriggers/leap'),
    ...['/functions', '/environments', '/httptriggers', '/timetriggers'].map((path) => rest('GET', path)),
    rest('DELETE', '/timetriggers/leap'),
    rest('DELETE', '/functions/rest'),
    rest('DELETE', '/functions/zipped'),
    rest('GET', '/packages'),
    rest('GET', '/functions/rest'),
    rest('GET', '/functions', { token: 'tnt_unknown' }),
    rest('POST', '/ai/lint-archive', { form: { archive: zipped('linted') } }),
  ];
}
