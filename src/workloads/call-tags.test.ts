import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FakeClock } from '../../test/support/fake-clock.ts';
import { LineTagger } from '../runtimes/nodejs/line-tagger.ts';
import { CallTagReader, LiveOutput, withoutCallTags } from './call-tags.ts';
import { maxLineLength } from './index.ts';

function read(pieces: Iterable<string>): [string | undefined, string][] {
  const reader = new CallTagReader();
  return [...[...pieces].flatMap((piece) => reader.push(piece)), ...reader.end()].flatMap(
    ({ requestId, lines }) => lines.map((line): [string | undefined, string] => [requestId, line]),
  );
}

test('tags become ids, wherever the text is cut', () => {
  const text = 'load\n\x1f[a] one\r\n\x1f[a] \n\x1f[a] t\x1f\n\x1f[b] mine\nchild\x1f[a]+wo\n\x1f[b] last';
  const expected = [
    [undefined, 'load'],
    ['a', 'one'],
    ['a', ''],
    ['b', 'mine'],
    [undefined, 'child'],
    ['a', 'two'],
    ['b', 'last'],
  ];
  expect(read([text])).toEqual(expected);
  expect(read(text)).toEqual(expected);
});

test('consecutive lines of a call are passed on together, as soon as they end', () => {
  expect(new CallTagReader().push('\x1f[a] 1\n\x1f[a] 2\n3\n\x1f[a] 4')).toEqual([
    { requestId: 'a', lines: ['1', '2'] },
    { requestId: undefined, lines: ['3'] },
  ]);
});

test('text that only resembles a tag is unchanged', () => {
  const lines = ['[a] one', '\x1f[a b] two', `\x1f[${'a'.repeat(129)}] three`, '\x1f[a'];
  expect(read(lines.join('\n'))).toEqual(lines.map((line) => [undefined, line]));
});

test('each piece of a long line has its id', () => {
  const full = 'x'.repeat(maxLineLength);
  expect(read([`\x1f[a] ${full}`, `${full}x\nnext\n`])).toEqual([
    ['a', full],
    ['a', full],
    ['a', 'x'],
    [undefined, 'next'],
  ]);
});

test('lines that are set aside neither pile up nor get lost', () => {
  const reader = new CallTagReader();
  const early = reader.push(Array.from({ length: 1000 }, (_, id) => `\x1f[${id}] begun\x1f\n`).join(''));
  expect(early.length).toBeGreaterThan(800);
  expect(early.length + reader.end().length).toBe(1000);
});

test('a line of no call can be set aside and taken up again too', () => {
  expect(read('one \x1f\n\x1f[a] two\n\x1f[]+three\n')).toEqual([
    ['a', 'two'],
    [undefined, 'one three'],
  ]);
});

function live() {
  const [clock, lines] = [new FakeClock(), [] as string[]];
  const output = new LiveOutput(clock, 'pipe', (completed) => {
    for (const each of completed) lines.push(...each.lines.map((line) => `${each.requestId ?? '-'} ${line}`));
  });
  return { clock, lines, output };
}

test.each([
  ['is open', 'seen', '\n', '-'],
  ['is open and tagged', '\x1f[a] seen', '\n', 'a'],
  ['is set aside', 'seen\x1f\n', '\x1f[]+\n', '-'],
  ['is set aside and tagged', '\x1f[a] seen\x1f\n', '\x1f[a]+\n', 'a'],
])('a line that %s is passed on within a second, and only once', async (_, start, end, id) => {
  const { clock, lines, output } = live();
  output.push(start);
  await clock.advance(999);
  expect(lines).toEqual([`${id} seen`]);
  output.push(`${end}\nnext\n`);
  expect(lines).toEqual([`${id} seen`, '- ', '- next']);
});

test('a line that keeps growing is passed on within a second too', async () => {
  const { clock, lines, output } = live();
  for (let dots = 0; dots < 9; dots++) {
    output.push('\x1f[a]+.\x1f\n');
    await clock.advance(110);
  }
  expect(lines).toEqual(['a ........']);
});

test('a busy stream whose pieces all end within a line has no line cut', async () => {
  const { clock, lines, output } = live();
  output.push('wh');
  for (let count = 0; count < 30; count++) {
    await clock.advance(100);
    output.push('ole\nwh');
  }
  expect(lines).toEqual(Array(30).fill('- whole'));
});

test('whatever calls write in turn, each gets its own lines back', () => {
  const text = fc.string({ unit: fc.constantFrom('x', '\n', '\x1f', '[a] ', '[b]+') });
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('a', 'b', ''), text)), (writes) => {
      const tagger = new LineTagger();
      const all = [...writes, ['a', '\n'], ['b', '\n']];
      const lines = read(all.map(([id, written]) => tagger.tag(id, written)));
      for (const id of ['a', 'b']) {
        const written = all.flatMap(([writer, part]) => (writer === id ? part : [])).join('');
        const found = lines.flatMap(([writer, line]) => (writer === id ? `${line}\n` : [])).join('');
        expect(found).toBe(written.replaceAll('\x1f', '^_'));
      }
    }),
  );
});

test('output is quoted without tags', () => {
  expect(withoutCallTags('load\n\x1f[a] failed\n')).toBe('load\nfailed');
});
