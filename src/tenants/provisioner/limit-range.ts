import type { Draft, LimitRange, StringMap } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import { ownQuotaName } from '../../cluster/quota-words.ts';
import { meta } from './blueprint.ts';

/** A function pod has two containers that run at once: the runtime and the fetcher. */
const containersPerPod = 2;

/**
 * A quota refuses a container without limits. Ours have their own, so this is for the rest, such as sidecars,
 * and gives each an even share.
 */
export function limitRange(namespace: string, limits: Readonly<StringMap>): Draft<LimitRange> {
  const amount = (resource: string): number => parseQuantity(limits[resource] ?? '') ?? 0;
  const containers = Math.max(1, amount('pods')) * containersPerPod;
  const share = (total: number): number => Math.max(1, Math.floor(total / containers));
  const millicores = (resource: string): number => share(Math.round(amount(resource) * 1000));
  const mebibytes = (resource: string): number => share(amount(resource) / 2 ** 20);
  const cpu = millicores('limits.cpu');
  const memory = mebibytes('limits.memory');
  const defaults = {
    type: 'Container',
    default: { cpu: `${cpu}m`, memory: `${memory}Mi` },
    defaultRequest: {
      cpu: `${Math.min(cpu, millicores('requests.cpu'))}m`,
      memory: `${Math.min(memory, mebibytes('requests.memory'))}Mi`,
    },
  };
  return { metadata: meta(namespace, ownQuotaName), spec: { limits: [defaults] } };
}
