/** Takes a schedule apart into the time zone that it begins with, if it does, and the rest. */
export function splitZone(cron: string): { zone: string | undefined; times: string } {
  const [prefix = '', zone] = /^\s*(?:CRON_)?TZ=(\S*)/.exec(cron) ?? [];
  return { zone, times: cron.slice(prefix.length).trim() };
}
