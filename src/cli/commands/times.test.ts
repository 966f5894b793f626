import { expect, test } from 'vitest';
import { calendarMonth, exactMoment, moment } from './times.ts';

test.each([
  ['2028-02-29', '2028-02-29T00:00:00.000Z'],
  ['2030-01-31T12:00Z', '2030-01-31T12:00:00.000Z'],
  ['2030-01-31 12:00 UTC', '2030-01-31T12:00:00.000Z'],
  ['2030-01-31T12:00:05.25+02:00', '2030-01-31T10:00:05.250Z'],
  ['2030-01-31T12:00-0330', '2030-01-31T15:30:00.000Z'],
])('%s is %s', (text, time) => {
  expect(exactMoment(text)).toBe(time);
});

test.each([
  ['2030-02-29', '2030-02 has 28 days'],
  ['2030-04-31T12:00Z', '2030-04 has 30 days'],
  ['2030-13-01', 'a month from 01 to 12'],
  ['2030-01-31T25:00Z', 'a time of day and a zone that exist'],
  ['03/04/2030', 'starts with its year'],
  ['2030-01', 'a day too, such as 2030-01-01'],
  ['2030-01-31T12:00', 'such as 2030-01-31T12:00Z for UTC'],
  ['1969-12-31', 'from 1970 on'],
])('%s is refused with the cause', (text, cause) => {
  expect(() => exactMoment(text)).toThrow(cause);
});

test('outside a report, a time of day with no zone is local', () => {
  expect(moment('ago')('2030-01-31 12:00')).toBe(new Date(2030, 0, 31, 12).toISOString());
});

test('a month ends where the next begins', () => {
  expect(calendarMonth('2030-12')).toEqual({
    from: '2030-12-01T00:00:00.000Z',
    to: '2031-01-01T00:00:00.000Z',
  });
});
