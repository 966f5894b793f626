import { useNow } from '../ui/time.tsx';
import { useTimeRange } from './range-picker.tsx';
import { boundsOf } from './time-range.ts';

/** The range of a page's charts as it is now, and the options for their query. */
export function useChartRange() {
  const bounds = boundsOf(useTimeRange() ?? 'hour', useNow());
  // Days of figures cost the server more, and hardly change from one poll to the next.
  return { bounds, options: { keepPrevious: true, pollMs: bounds.stepSeconds < 3600 ? 5000 : 30_000 } };
}
