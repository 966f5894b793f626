import { expect, test } from 'vitest';
import { limitRange } from './limit-range.ts';

const quota = {
  pods: '30',
  'requests.cpu': '1',
  'limits.cpu': '12',
  'requests.memory': '2Gi',
  'limits.memory': '6Gi',
};

test.each([
  ['shares the quota among two containers a pod', {}, ['200m', '102Mi', '16m', '34Mi']],
  ['loses nothing to rounding', { pods: '1', 'limits.cpu': '1400m' }, ['700m', '3072Mi', '500m', '1024Mi']],
  [
    'never requests more than the limit',
    { 'requests.cpu': '600', 'requests.memory': '1Ti' },
    ['200m', '102Mi', '200m', '102Mi'],
  ],
  ['stays valid with no pods allowed', { pods: '0' }, ['6000m', '3072Mi', '500m', '1024Mi']],
  ['stays valid with no CPU allowed', { 'limits.cpu': '0' }, ['1m', '102Mi', '1m', '34Mi']],
])('the LimitRange %s', (_title, changes, [cpu, memory, requestedCpu, requestedMemory]) => {
  expect(limitRange('acme', { ...quota, ...changes }).spec?.limits).toEqual([
    {
      type: 'Container',
      default: { cpu, memory },
      defaultRequest: { cpu: requestedCpu, memory: requestedMemory },
    },
  ]);
});
