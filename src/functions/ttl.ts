import { centuryMs, parseDuration } from '../lib/duration.ts';

/** The milliseconds in a time to live such as `30m`, `12h` or `7d`, if it is one. */
export function parseTtl(text: string): number | undefined {
  const ms = parseDuration(text.trim(), ['m', 'h', 'd']);
  return ms && ms <= centuryMs ? ms : undefined;
}
