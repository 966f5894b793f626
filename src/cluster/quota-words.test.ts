import { expect, test } from 'vitest';
import { inUsersWords } from './quota-words.ts';

const refusal = (quota: string, requested: string, used: string, limited: string) =>
  `pods "f" is forbidden: exceeded quota: ${quota}, requested: ${requested}, used: ${used}, limited: ${limited}`;

test.each([
  [
    refusal('tenantry', 'count/configmaps=1', 'count/configmaps=1', 'count/configmaps=1'),
    'The tenant has reached its quota of 1 config map.',
  ],
  [
    refusal(
      'tenantry',
      'limits.memory=640Mi,pods=1',
      'limits.memory=1536Mi,pods=3',
      'limits.memory=2Gi,pods=3',
    ),
    "The tenant's quota of 2Gi of memory limits has no room for 640Mi more, as 1536Mi is in use. The tenant has reached its quota of 3 pods.",
  ],
  [
    refusal('team.a', 'cpu=100m', 'cpu=1', 'cpu=1'),
    'The tenant has reached its quota of 1 of CPU requests. The ResourceQuota "team.a" sets that limit.',
  ],
  ['violates PodSecurity "restricted:latest"', 'violates PodSecurity "restricted:latest"'],
])('%s', (message, words) => {
  expect(inUsersWords(message)).toBe(words);
});
