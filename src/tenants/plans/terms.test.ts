import { expect, test } from 'vitest';
import { countedResources } from '../../cluster/quota-words.ts';
import { defaultQuotaOf, readConfig } from '../../settings/index.ts';
import { quotaAfter } from '../quota.ts';
import { termsOf } from './terms.ts';

function termsWith(
  settings: object,
  planQuota: object,
  annotations: object,
  labels: object = { 'tenantry.io/plan': 'pro' },
) {
  const plan = { name: 'pro', quota: quotaAfter({}, planQuota), limits: { instances: 5, memoryMiB: 256 } };
  const policy = { serverQuota: defaultQuotaOf(readConfig(settings)), plans: new Map([['pro', plan]]) };
  return termsOf({ metadata: { labels, annotations } }, policy);
}

test.each([
  ['nothing is set', {}, {}, {}, ['20', '20', '40']],
  ['the server raises it', { QUOTA_FUNCTIONS: '50' }, {}, {}, ['50', '50', '100']],
  ['the plan raises it', {}, { functions: '1k' }, {}, ['1k', '1000', '2000']],
  ['an override raises it', {}, { functions: '30' }, { functions: '60' }, ['60', '60', '120']],
  ['it is lowered', {}, { functions: '2' }, {}, ['2', '20', '40']],
  ['the server sets routes', { QUOTA_HTTPTRIGGERS: '20' }, { functions: '50' }, {}, ['50', '20', '100']],
  ['the plan sets packages', {}, { packages: '45' }, { functions: '50' }, ['50', '50', '45']],
  ['an override sets routes', {}, { functions: '50', routes: '9' }, { routes: '3' }, ['50', '3', '100']],
])(
  'routes and packages follow the function quota unless they were set: %s',
  (_, settings, plan, own, limits) => {
    const { quota } = termsWith(settings, plan, { 'tenantry.io/quota': JSON.stringify(own) });
    const { functions, routes, packages } = countedResources;
    expect([quota[functions], quota[routes], quota[packages]]).toEqual(limits);
  },
);

test('a namespace that has neither a plan nor overrides gets no quota', () => {
  expect(termsWith({}, {}, {}, {})).toEqual({ plan: undefined, quota: undefined, limits: {}, warnings: [] });
});

test("a label that names no plan brings the server's quota, and a warning", () => {
  expect(termsWith({}, {}, {}, { 'tenantry.io/plan': 'gone' })).toMatchObject({
    plan: undefined,
    quota: { pods: '30', [countedResources.functions]: '20' },
    warnings: [`There is no plan named "gone", so the server's defaults apply.`],
  });
});

test("an override that makes no sense is a warning, and leaves the plan's limit in force", () => {
  const annotations = { 'tenantry.io/limits': '{"instances":"many","timeoutSeconds":5,"__proto__":1}' };
  const { limits, warnings } = termsWith({}, {}, annotations);
  expect(limits).toEqual({ instances: 5, memoryMiB: 256, timeoutSeconds: 5 });
  expect(warnings).toEqual([
    expect.stringContaining('instances must be a whole number'),
    expect.stringContaining('"__proto__" is not a limit'),
  ]);
});
