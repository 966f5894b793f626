import { expect, test } from 'vitest';
import { parseQuantity } from '../../cluster/quantity.ts';
import { podSettingsOf } from '../../server/backends/kubernetes.ts';
import { defaultQuotaOf, readConfig } from '../../settings/index.ts';
import { buildPod } from './build-pod-spec.ts';
import { filledResources, hardLimitsOf, podSizes } from './pod-sizes.ts';
import { runtimePodSpec } from './pod-spec.ts';

const config = readConfig({ TENANTRY_BACKEND: 'kubernetes' });
const [settings, defaults] = [podSettingsOf(config), defaultQuotaOf(config)];
const metadata = { namespace: 'acme', name: 'env' };
const environment = {
  metadata,
  spec: { version: 3, runtime: { image: 'own:1' }, builder: { image: 'own:1' } },
};
const contextFor = (quota, ranges = []) => ({ settings, quota, sizes: podSizes(settings, quota, ranges) });
const counted = ['limits.cpu', 'limits.memory', 'requests.cpu', 'requests.memory'];

function usedBy({ containers }, name: string): number {
  const [field, resource] = name.split('.');
  return containers.reduce((sum, { resources }) => sum + parseQuantity(resources[field][resource]), 0);
}

test.each([
  ['the default quota', {}, '1000m 512Mi, 1000m 128Mi', 30],
  ["0.1.0's default quota", { 'limits.cpu': '12', 'limits.memory': '6Gi' }, '375m 256Mi, 375m 128Mi', 16],
  ['more pods alone', { pods: '77' }, '1000m 512Mi, 1000m 128Mi', 32],
  ['a large quota', { 'limits.cpu': '900', 'limits.memory': '1Ti' }, '1000m 512Mi, 1000m 128Mi', 30],
  ['few requests', { 'requests.cpu': '300m', 'requests.memory': '600Mi' }, '1000m 512Mi, 1000m 128Mi', 30],
  ['little CPU', { 'limits.cpu': '2' }, '200m 512Mi, 200m 128Mi', 5],
  ['a tiny quota', { 'limits.cpu': '200m', 'limits.memory': '200Mi' }, '100m 100Mi, 100m 100Mi', 1],
])('under %s, %j, containers get %s, and %i pods start', (_title, changes, limits, pods) => {
  const quota = { ...defaults, ...changes };
  const spec = runtimePodSpec(contextFor(quota), environment);
  const given = spec.containers.map(({ resources }) => `${resources.limits.cpu} ${resources.limits.memory}`);
  expect(given.join(', ')).toBe(limits);
  const fitting = counted.map((name) => Math.floor(parseQuantity(quota[name]) / usedBy(spec, name) + 1e-9));
  expect(Math.min(Number(quota.pods), ...fitting)).toBe(pods);
});

test.each(counted)("the default quota's last pod can be a build's, for %s", (name) => {
  const context = contextFor(defaults);
  const build = buildPod(context, { namespace: { name: 'acme' }, environment, pkg: { metadata } }, 'x').spec;
  const others = (Number(defaults.pods) - 1) * usedBy(runtimePodSpec(context, environment), name);
  expect(others + usedBy(build, name)).toBeLessThanOrEqual(parseQuantity(defaults[name]));
});

test.each([
  [{}, {}, ['512Mi', '48Mi']],
  [{}, { limits: { memory: '0' } }, ['512Mi', '48Mi']],
  [{}, { limits: { memory: '2Gi' } }, ['2Gi', undefined]],
  [defaults, { limits: { memory: '2Gi' } }, ['2Gi', '192Mi']],
  [defaults, { limits: { memory: '40M' } }, ['40M', '40M']],
  [defaults, { requests: { memory: '1Gi' } }, ['1024Mi', '1Gi']],
  [defaults, { requests: { memory: '1Gi' }, limits: { memory: '100Mi' } }, ['100Mi', '100Mi']],
])('what is not given agrees with what is: case %#', (quota, given, expected) => {
  const { limits, requests } = filledResources(given, contextFor(quota).sizes.runtime);
  expect([limits.memory, requests.memory]).toEqual(expected);
});

test("a namespace's own LimitRange bounds the defaults, and its larger default is kept", () => {
  const rule = {
    type: 'Container',
    default: { memory: '2Gi' },
    max: { cpu: '500m' },
    maxLimitRequestRatio: { cpu: '4' },
  };
  const { containers } = runtimePodSpec(contextFor({}, [{ spec: { limits: [rule] } }]), environment);
  expect(containers.map(({ resources }) => resources)).toEqual([
    { limits: { cpu: '500m', memory: '2048Mi' }, requests: { cpu: '125m', memory: '48Mi' } },
    { limits: { cpu: '500m', memory: '128Mi' }, requests: { cpu: '125m', memory: '16Mi' } },
  ]);
});

test('the tightest of several quotas counts', () => {
  const quotas = [
    { pods: '5', 'limits.memory': '1Gi' },
    { pods: '9', 'limits.memory': '900Mi' },
  ];
  expect(hardLimitsOf(quotas.map((hard) => ({ spec: { hard } })))).toEqual({
    pods: '5',
    'limits.memory': '900Mi',
  });
});
