const unitMs = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1, us: 1e-3, µs: 1e-3, ns: 1e-6 };

export type DurationUnit = keyof typeof unitMs;

/** The longest time to live or interval. A time that far ahead is still a valid date. */
export const centuryMs = 100 * 365 * unitMs.d;

export const millisecondsIn = (unit: DurationUnit): number => unitMs[unit];

/**
 * The milliseconds in a whole number of one of `units`, such as `90s`, or undefined for any other text.
 * A `compound` duration may also have fractions and several terms, as Go's do: `1.5h` or `1h30m`.
 */
export function parseDuration(
  text: string,
  units: readonly DurationUnit[],
  { compound = false } = {},
): number | undefined {
  const term = compound ? /(\d+\.?\d*|\.\d+)([a-zµ]+)/g : /^(\d+)([a-z]+)$/g;
  if (text === '' || text.replace(term, '') !== '') return undefined;
  let ms = 0;
  for (const [, count, name] of text.matchAll(term)) {
    const unit = units.find((each) => each === name);
    if (!unit) return undefined;
    ms += Number(count) * unitMs[unit];
  }
  return ms;
}

/** As Fission's objects have them, such as `1h30m`. */
export function parseGoDuration(text: string): number | undefined {
  return parseDuration(text, ['h', 'm', 's', 'ms', 'us', 'µs', 'ns'], { compound: true });
}
