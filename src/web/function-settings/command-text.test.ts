import { expect, test } from 'vitest';
import { commandIn, commandText } from './command-text.ts';

test.each([
  [[], ''],
  [['node', 'my server.js'], 'node\nmy server.js'],
  [['sh', '-c', 'a\nb'], '["sh","-c","a\\nb"]'],
  [['serve', ''], '["serve",""]'],
  [['[1]'], '["[1]"]'],
])('the command %j is shown as text that gives it back', (command, text) => {
  expect(commandText(command)).toBe(text);
  expect(commandIn(text)).toEqual(command);
});
