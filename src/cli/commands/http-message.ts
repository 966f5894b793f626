// What a call and a job have in common: how their request is given, and how an answer's body is printed.
import { isUtf8 } from 'node:buffer';
import { type Command, Option } from '@commander-js/extra-typings';
import type { HttpMethod } from '../api/generated/operations.ts';
import type { Shell } from '../shell.ts';
import { readBytes, readText } from '../terminal/input.ts';
import { dim, type Text } from '../terminal/text.ts';
import type { Client } from './client.ts';
import { httpMethod, type Parse, pair, repeated, someText } from './values.ts';

interface RequestOptions {
  readonly data?: string;
  readonly dataBinary?: string;
  readonly method?: HttpMethod;
  readonly header?: Array<[name: string, value: string]>;
}

/** curl's `@` may come first. */
const fileName: Parse<string> = (text) => someText(text.replace(/^@/, ''));

/** In base64, this fills the largest request that a server can be set to take. */
const maxBodyMiB = 300;

const binaryAdvice = ' To send its bytes as they are, use --data-binary.';

export function withRequest(command: Command<[], { tenant: string }>) {
  return command
    .argument('<name>', 'The function')
    .argument('[path]', 'The path that it sees, with any query')
    .option('-d, --data <body>', 'The body. @FILE reads a file, and @- standard input')
    .addOption(
      new Option(
        '--data-binary <file>',
        'Send the exact bytes of a file, or of standard input for -, as application/octet-stream',
      )
        .argParser(fileName)
        .conflicts('data'),
    )
    .option('-X, --method <method>', 'Default: POST with a body, else GET', httpMethod)
    .option(
      '-H, --header <name:value>',
      'A header, such as content-type:image/png. Repeatable',
      repeated(pair(':')),
    );
}

export async function requestFrom(shell: Shell, { data, dataBinary, method, header = [] }: RequestOptions) {
  return {
    // Empty input is no reason for another method.
    method: method ?? (dataBinary ? 'POST' : undefined),
    headers: header.map(([name, value]) => ({ name, value: value.trim() })),
    body: data?.startsWith('@') ? await readText(shell, data.slice(1), binaryAdvice, maxBodyMiB) : data,
    bodyBase64: dataBinary && (await readBytes(shell, dataBinary, maxBodyMiB)).toString('base64'),
  };
}

export const headerLines = (headers: ReadonlyArray<{ name: string; value: string }>): Text[] =>
  headers.map(({ name, value }) => [dim(`${name}: `), value]);

/** A file or a pipe gets the body unchanged. */
export function printBody({ out, shell }: Client, body: Buffer): void {
  if (!shell.stdout.isTTY) shell.stdout.write(body);
  else if (!isUtf8(body))
    out.remark(`The body is ${body.length} bytes that are not text. Redirect it to a file.`);
  else if (body.length > 0) out.stdout.line(body.toString().replace(/\r?\n$/, ''));
}
