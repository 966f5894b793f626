import { expect, test } from 'vitest';
import { spansOf } from './ansi.ts';

test.each([
  ['31', 'ansi-red'],
  ['1;92', 'ansi-green ansi-bold'],
  ['2', 'ansi-grey'],
  ['90', 'ansi-grey'],
  ['30;43', 'ansi-on-yellow'],
  ['97;44', 'ansi-on-blue'],
  ['38;5;51', 'ansi-cyan'],
  ['38;2;200;20;180', 'ansi-magenta'],
  ['38;2;0;0;0', ''],
  ['5;8', ''],
])('the code %s gives the classes "%s"', (code, className) => {
  expect(spansOf(`\x1b[${code}mtext\x1b[0m!`)).toEqual([
    { text: 'text', className },
    { text: '!', className: '' },
  ]);
});

test.each([
  ['\x1b[2K\x1b[1G\x1b[?25lready', 'ready'],
  ['\x1b]0;title\x07a \x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\', 'a link'],
  ['\x1b(Ba\x00\x08\x07\tb\x1b[3', 'a\tb'],
  ['\x1b]0;never ended\nnext', '\nnext'],
  ['\r10%\r20%\r\ndone\r', '10%\n20%\ndone'],
])('%j is shown as %j', (output, text) => {
  expect(spansOf(output)).toEqual([{ text, className: '' }]);
});

test('a colour lasts through a sequence that is dropped', () => {
  expect(spansOf('\x1b[31ma\x1b[Kb')).toEqual([{ text: 'ab', className: 'ansi-red' }]);
});
