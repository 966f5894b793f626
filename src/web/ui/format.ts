import type { HandlerStyle, Language } from '../generated/operations.ts';

export const languageNames: Record<Language, string> = {
  NODEJS: 'Node.js',
  PYTHON: 'Python',
  GO: 'Go',
  RUBY: 'Ruby',
  PHP: 'PHP',
};

export const styleNames: Record<HandlerStyle, string> = {
  FISSION: 'Fission handler',
  APP: 'Web app',
  FETCH: 'Fetch handler',
  LAMBDA: 'Lambda handler',
};

export const formatCount = (count: number): string => count.toLocaleString('en');

/** Such as `1 tenant` or `1,200 tenants`. */
export function formatCountOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

export function formatDuration(ms: number | null | undefined): string {
  if (ms == null) return '–';
  if (ms >= 3_600_000) return `${formatCount(Number((ms / 3_600_000).toFixed(1)))} h`;
  if (ms >= 120_000) return `${Number((ms / 60_000).toFixed(1))} min`;
  if (ms >= 1000) return `${Number((ms / 1000).toFixed(1))} s`;
  return `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms`;
}

const units = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

/** Such as `5 min ago` or `in 12 s`. */
export function formatRelative(msFromNow: number): string {
  const seconds = Math.abs(msFromNow) / 1000;
  if (msFromNow < 1000 && seconds < 10) return 'just now';
  const [unit, size] = units.find(([, size]) => seconds >= size) ?? ['s', 1];
  // What has just been set for a week from now is not “in 6 d”.
  const slack = msFromNow > 0 ? 0.05 : 0;
  const amount = `${Math.floor(seconds / size + slack)} ${unit}`;
  return msFromNow > 0 ? `in ${amount}` : `${amount} ago`;
}

export function formatMoment(at: string): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });
}

/** `ACTIVE` as `Active`. */
export const sentenceCase = (word: string): string => word.charAt(0) + word.slice(1).toLowerCase();

const dayAndClock = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
});

/** Such as `4 Jan, 14:05:09`. */
export const formatDayAndClock = (at: string): string => dayAndClock.format(new Date(at));
