import { describe, expect, test } from 'vitest';
import { parseSchedule } from './schedule.ts';
import { slotsAfter } from './time-trigger.ts';

/** A Tuesday. */
const start = '2030-01-01T00:00:00Z';

function slots(cron: string, count: number, from = start): string[] {
  const schedule = parseSchedule(/TZ=/.test(cron) ? cron : `CRON_TZ=UTC ${cron}`, Date.parse(start));
  return slotsAfter(schedule, Date.parse(from), count).map((slot) =>
    new Date(slot).toISOString().slice(5, 19).replace('T', ' ').replace(/:00$/, ''),
  );
}

test.each([
  ['*/20 * * * *', ['01-01 00:20', '01-01 00:40', '01-01 01:00']],
  ['*/20 * * * * *', ['01-01 00:00:20', '01-01 00:00:40', '01-01 00:01']],
  ['  50/5\t* * * ?  ', ['01-01 00:50', '01-01 00:55', '01-01 01:50']],
  ['0 9-17/4,1 * * *', ['01-01 01:00', '01-01 09:00', '01-01 13:00', '01-01 17:00']],
  ['0 0 * FEB-mar Sun', ['02-03 00:00', '02-10 00:00']],
  ['0 0 5 * mon', ['01-05 00:00', '01-07 00:00', '01-14 00:00']],
  ['0 0 */10 * mon', ['01-07 00:00', '01-11 00:00', '01-14 00:00']],
  ['0 0 1-31 * mon', ['01-02 00:00', '01-03 00:00']],
  ['0 0 ? * mon', ['01-07 00:00', '01-14 00:00']],
  ['0 0 31 * *', ['01-31 00:00', '03-31 00:00']],
  ['@hourly', ['01-01 01:00', '01-01 02:00']],
  ['@midnight', ['01-02 00:00']],
  ['@weekly', ['01-06 00:00']],
  ['@monthly', ['02-01 00:00']],
  ['@every 1h30m', ['01-01 01:30', '01-01 03:00']],
  ['@every 1.5s', ['01-01 00:00:01', '01-01 00:00:02']],
  ['@every 10ms', ['01-01 00:00:01']],
  ['TZ=Asia/Kolkata 0 9 * * *', ['01-01 03:30']],
  ['CRON_TZ=America/New_York @daily', ['01-01 05:00']],
])('%s', (cron, expected) => {
  expect(slots(cron, expected.length)).toEqual(expected);
});

test.each([
  ['7', '0'],
  ['0,7', '0'],
  ['7-7', '0'],
  ['5-7', '056'],
  ['fri-sun', '056'],
  ['7-2', '012'],
  ['0-7', '0123456'],
  ['1-7', '0123456'],
  ['1-7/2', '0135'],
  ['2-7/2', '246'],
  ['7/3', '036'],
  ['*/7', '0'],
  ['1/2', '135'],
])('the weekdays %s are %s', (field, expected) => {
  const schedule = parseSchedule(`TZ=UTC 0 0 * * ${field}`, 0);
  const days = slotsAfter(schedule, Date.parse(start), 7).map((slot) => new Date(slot).getUTCDay());
  expect([...new Set(days)].sort().join('')).toBe(expected);
});

test('a leap day is found across a century that has none', () => {
  const next = parseSchedule('TZ=Pacific/Auckland 0 13 29 2 *', 0).next(Date.parse('2096-03-01'));
  expect(next).toBe(Date.parse('2104-02-29'));
});

test('a year of seconds is counted', () => {
  for (const cron of ['@every 1s', 'TZ=Europe/Berlin * * * * * *'])
    expect(parseSchedule(cron, 0).count(Date.parse(start), Date.parse('2031-01-01'))).toBe(365 * 86_400);
});

test.each([
  ['Europe/Berlin', '2030-03-31T01:00Z'],
  ['Europe/Berlin', '2030-10-27T01:00Z'],
  ['America/Santiago', '2030-04-07T03:00Z'],
  ['America/Santiago', '2030-09-08T04:00Z'],
  ['Australia/Lord_Howe', '2030-10-05T15:30Z'],
])('the count agrees with the slots where the clocks of %s change at %s', (zone, change) => {
  const crons = [
    '*/20 * * * *',
    '*/20 0-3,23 * * *',
    '0,30 10 2 * * *',
    '0 * * * sat',
    '0 0 7 * 1',
    '@every 7h',
  ];
  for (const cron of crons) {
    const schedule = parseSchedule(`TZ=${zone} ${cron}`, 0);
    for (const minutes of [-3000, -60, -1, 0, 10]) {
      const from = Date.parse(change) + minutes * 60_000;
      const counts = slotsAfter(schedule, from, 40).map((slot) => [
        schedule.count(from, slot - 1),
        schedule.count(from, slot),
      ]);
      expect(counts, cron).toEqual(counts.map((_, index) => [index, index + 1]));
    }
  }
});

test('@every keeps to the grid of its origin, wherever one starts to look', () => {
  expect(slots('@every 7m', 2, '2030-01-01T00:15:30.500Z')).toEqual(['01-01 00:21', '01-01 00:28']);
});

describe('where clocks change', () => {
  const berlin = (cron: string, from: string, count: number) =>
    slots(`CRON_TZ=Europe/Berlin ${cron}`, count, from);

  test('a time that is skipped fires when the gap ends', () => {
    expect(berlin('30 2 * * *', '2030-03-30T00:00Z', 3)).toEqual([
      '03-30 01:30',
      '03-31 01:00',
      '04-01 00:30',
    ]);
  });

  test('a time that comes twice fires the first time only', () => {
    expect(berlin('30 2 * * *', '2030-10-27T00:00Z', 2)).toEqual(['10-27 00:30', '10-28 01:30']);
    expect(berlin('30 2 * * *', '2030-10-27T01:10Z', 1)).toEqual(['10-28 01:30']);
  });

  test('the same goes for a schedule with several times a day', () => {
    expect(berlin('*/20 2 * * *', '2030-03-31T00:00Z', 2)).toEqual(['03-31 01:00', '04-01 00:00']);
    expect(berlin('20 */2 * * *', '2030-03-31T00:00Z', 2)).toEqual(['03-31 01:00', '03-31 02:20']);
    expect(berlin('*/20 2 * * *', '2030-10-27T00:30Z', 2)).toEqual(['10-27 00:40', '10-28 01:00']);
    expect(berlin('20 */2 * * *', '2030-10-27T00:00Z', 2)).toEqual(['10-27 00:20', '10-27 03:20']);
  });

  test.each(['03-31', '10-27'])('a schedule for every hour keeps its pace on %s', (day) => {
    expect(berlin('0,30 * * * *', `2030-${day}T00:10Z`, 4)).toEqual(
      ['00:30', '01:00', '01:30', '02:00'].map((time) => `${day} ${time}`),
    );
  });
});

test.each([
  ['', 'Give five fields, not 0'],
  ['* * * *', 'Give five fields, not 4'],
  ['* * * * * * *', 'Give five fields, not 7'],
  ['60 * * * *', '"60" is not a valid minute: use 0 to 59'],
  ['* * * * 8', '"8" is not a valid weekday: use 0 to 7, or sun to sat'],
  ['* * * * 5-1', 'ends before it begins'],
  ['* * 0 * *', 'not a valid day of the month'],
  ['* * L * *', '"L" is not a valid day of the month'],
  ['* * * * 1#2', '"1#2" is not a valid weekday'],
  ['1,,2 * * * *', '"" is not a valid minute'],
  ['5-1 * * * *', 'ends before it begins'],
  ['*/0 * * * *', 'must be 1 or more'],
  ['0 0 30 2 *', 'never comes'],
  ['@reboot', 'is not a descriptor'],
  ['@every 5', 'is not a duration'],
  ['@every 1d', 'is not a duration'],
  ['@every -5s', 'is not a duration'],
  ['@every 0s', 'is not a duration'],
  ['CRON_TZ=Mars/Olympus * * * * *', 'is not a time zone'],
])('%j is refused', (cron, cause) => {
  expect(() => parseSchedule(cron, Date.parse(start))).toThrow(cause);
});
