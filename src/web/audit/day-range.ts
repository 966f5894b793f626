/** From the start of one day to the end of another, in the user's time zone. Either may be empty. */
export function dayRange(first: string, last: string): { from?: string; to?: string; problem?: string } {
  const invalid = [first, last].find((day) => day && !isDay(day));
  if (invalid) return { problem: `“${invalid}” is not a date such as 2030-01-31.` };
  if (first && last && first > last) return { problem: '“From” is after “Until”.' };
  const at = (day: string, clock: string) => (day ? new Date(`${day}T${clock}`).toISOString() : undefined);
  return { from: at(first, '00:00'), to: at(last, '24:00') };
}

/** `Date` alone would take 30 February for 2 March. */
const isDay = (text: string): boolean =>
  /^[12]\d{3}-/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;
