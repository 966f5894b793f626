import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { readVariablesFile } from './variables-file.ts';

async function read(content: string | Buffer): Promise<Record<string, string>> {
  const [stdin, stdout] = [new PassThrough().end(content), new PassThrough()];
  const shell = { env: {}, cwd: '/', stdin, stdout, stderr: stdout, signal: new AbortController().signal };
  return Object.fromEntries((await readVariablesFile(shell, '-')).map(({ name, value }) => [name, value]));
}

const clean = '# The shop\nCITY=Zürich\nKEY="one\n\n# two\nB=3"\nPRICE=5 €\n';

test.each<[string, string | Buffer]>([
  ['as it is', clean],
  ['with a byte order mark', `\ufeff${clean}`],
  ['with CRLF', clean.replaceAll('\n', '\r\n')],
  ['with CR', clean.replaceAll('\n', '\r')],
  ['as UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['as big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
  ['with two kinds of line end', clean.replace('\n', '\r\n')],
  ['with spaces at the ends of lines', clean.replace(/(Zürich|3"|€)$/gm, '$1 ')],
  ['with its values in quotes', clean.replace('Zürich', '"Zürich"').replace('5 €', "'5 €'")],
  ['with no last line break', clean.trimEnd()],
  ['with blank lines and spaces around it', `\n \t\n${clean.trimEnd()} \t\n\n`],
])('a file saved %s gives the same variables', async (_, content) => {
  expect(await read(content)).toEqual({ CITY: 'Zürich', KEY: 'one\n\n# two\nB=3', PRICE: '5 €' });
});

test.each([
  ['export A=1', '1'],
  ['  A = two words ', 'two words'],
  ['A=', ''],
  ['A=""', ''],
  ['A= # none', ''],
  ["A=1 # it's #1", '1'],
  ['A="a#b" #the "best"', 'a#b'],
  ["A=' a '", ' a '],
  ['A=1 #one', '1'],
  ["export A=https://a.test/#/home?a=b # it's #1", 'https://a.test/#/home?a=b'],
  ['A=postgres://u:p#1@db', 'postgres://u:p#1@db'],
  ['A=pa$$w0rd$', 'pa$$w0rd$'],
  [`A='\${B}' # \${B}`, `\${B}`],
  ['A=$HOME/x', '$HOME/x'],
  ['A="$HOME"', '$HOME'],
  ['A=postgres://u:p@db/x?a=b==', 'postgres://u:p@db/x?a=b=='],
  ['A={"a":"b"}', '{"a":"b"}'],
  ["A=it's", "it's"],
  ['A=`"it\'s"`', '"it\'s"'],
  ['A="a\\nb"', 'a\nb'],
  ['A=C:\\new', 'C:\\new'],
  ["A='C:\\new\\'", 'C:\\new\\'],
  ['A=007\nA=007', '007'],
  ['A=31/01/2024', '31/01/2024'],
  ['A=Zu\u0308rich 保惹 👨‍💻', 'Zu\u0308rich 保惹 👨‍💻'],
])('%s is read as %j, and leaves the next line alone', async (line, value) => {
  expect(await read(`${line}\nZ='z'\n`)).toEqual({ A: value, Z: 'z' });
});

test.each([
  ['hunter2', 'does not have the form NAME=value'],
  ['A hunter2', 'does not have the form NAME=value'],
  ['A: hunter2', 'does not have the form NAME=value'],
  ['=hunter2', 'does not have the form NAME=value'],
  ['set A=hunter2', 'does not have the form NAME=value'],
  ['"A"=hunter2', 'does not have the form NAME=value'],
  ['CLÉ=hunter2', 'does not have the form NAME=value'],
  ['__proto__=hunter2', 'does not have the form NAME=value'],
  ['A=hunter2#3', 'has a # that may or may not start a comment'],
  ['A=#hunter2', 'has a # that may or may not start a comment'],
  ['A= #hunter2', 'has a # that may or may not start a comment'],
  [`A=https://\${hunter2}/a`, 'refers to a variable'],
  ['A="$FIRST/hunter2"', 'refers to a variable'],
  ["A='hunter2", 'never closed'],
  ['A="hunter2', 'goes on after its closing quote'],
  ['A="hunter2"#3', 'goes on after its closing quote'],
  ['A="hunter2\\"3"', 'goes on after its closing quote'],
  ['A="hunter2\\\\3"', 'has a backslash in double quotes'],
  ['A=“hunter2”', 'has a curly quote'],
  ['FIRST=hunter2', 'gives FIRST another value than line 1 does'],
])('%s is refused by its line, which is not shown', async (line, doubt) => {
  const message = await read(`FIRST="a\nb"\n${line}\nZ="z"\n`).catch(String);
  expect(message).toContain('Line 3 of standard input');
  expect(message).toContain(doubt);
  expect(message).not.toContain('hunter2');
});

test('an empty file is refused, and one of comments is not', async () => {
  await expect(read('\n')).rejects.toThrow('There is nothing in standard input.');
  expect(await read('# A=1\n')).toEqual({});
});

test('a file in an encoding that it does not declare is refused', async () => {
  await expect(read(Buffer.from('CITY=Zürich', 'latin1'))).rejects.toThrow('is not UTF-8 text');
  await expect(read(Buffer.from('A=1\n', 'utf16le'))).rejects.toThrow('Save the file as UTF-8');
});
