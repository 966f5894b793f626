const unitMs: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };
const longestMs = 100 * 365 * 86_400_000;

/** The milliseconds in a time to live such as `30m`, `12h` or `7d`, if it is one. */
export function parseTtl(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d+)([mhd])$/.exec(text.trim()) ?? [];
  const ms = Number(count) * (unitMs[unit] ?? 0);
  return ms > 0 && ms <= longestMs ? ms : undefined;
}
