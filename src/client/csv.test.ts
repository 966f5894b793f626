import { expect, test } from 'vitest';
import { csvRecord } from './csv.ts';

test.each([
  ['acme', 'acme'],
  [null, ''],
  ['a,b', '"a,b"'],
  ['say "hi"', '"say ""hi"""'],
  ['two\r\nlines', '"two\nlines"'],
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['  =1', "'  =1"],
  ['＝1', "'＝1"],
  ['\t=1', `"'\t=1"`],
  ['\r=1', '\\u000d=1'],
  ['\x1b[31m=1', "'=1"],
  ['a;=1', '"a;=1"'],
  [1234567.891, '1234567.891'],
  [1e21, '1000000000000000000000'],
  [1e-7, '0'],
])('%j is written as %j', (cell, written) => {
  expect(csvRecord([cell, 'next'])).toBe(`${written},next\r\n`);
});
