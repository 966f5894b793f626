import { Store, useStore } from '../data/store.ts';
import { formatMoment, formatRelative } from './format.ts';

const ticks = new Store(0);
setInterval(() => ticks.set(ticks.get() + 1), 1000);

/** The time, for a component that is to be drawn again each second. */
export function useNow(): number {
  useStore(ticks);
  return Date.now();
}

export function RelativeTime({ at }: { at: string }) {
  return (
    <time dateTime={at} title={formatMoment(at)}>
      {formatRelative(Date.parse(at) - useNow())}
    </time>
  );
}
