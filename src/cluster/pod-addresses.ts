import type { Cache } from './cache.ts';
import type { Pod } from './workload-objects.ts';

/** A pod that has ended still shows its addresses, which another may have by now. */
function addressesOf(pod: Pod | undefined): string[] {
  const { phase = '', podIPs = [] } = pod?.status ?? {};
  return ['Succeeded', 'Failed'].includes(phase) ? [] : podIPs.map(({ ip }) => ip);
}

/** Tells whether one of these caches' pods has an address. Make it before the caches start. */
export function podAddressesIn(caches: ReadonlyArray<Cache<Pod>>): (address: string) => boolean {
  // The news of an address's next pod can come before that of its last one's end.
  const holders = new Map<string, number>();
  const count = (pod: Pod | undefined, change: number): void => {
    for (const address of addressesOf(pod)) {
      const left = (holders.get(address) ?? 0) + change;
      if (left > 0) holders.set(address, left);
      else holders.delete(address);
    }
  };
  for (const cache of caches) {
    cache.onChange(({ previous, current }) => {
      count(previous, -1);
      count(current, 1);
    });
  }
  return (address) => holders.has(address);
}
