import { isUtf8 } from 'node:buffer';
import { Option } from '@commander-js/extra-typings';
import { InvokeFunctionDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { duration, httpStatus } from '../terminal/format.ts';
import { readBytes, readText } from '../terminal/input.ts';
import { dim } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { httpMethod, pair, repeated } from './values.ts';

const binaryAdvice = ' To send its bytes as they are, use --data-binary.';

export function addInvoke({ api, out, shell, commandInTenant }: Group): void {
  commandInTenant('invoke', 'Call a function')
    .description('It works on private functions too, prints the body, and fails on a status of 400 or above.')
    .argument('<name>', 'The function')
    .argument('[path]', 'The path that it sees, with any query')
    .option('-d, --data <body>', 'The body. @FILE reads a file, and @- standard input')
    .addOption(
      new Option(
        '--data-binary <file>',
        'Send the exact bytes of a file, or of standard input for -',
      ).conflicts('data'),
    )
    .option('-X, --method <method>', 'Default: POST with a body, else GET', httpMethod)
    .option('-H, --header <name:value>', 'A header. Repeatable', repeated(pair(':')))
    .option('-i, --include', "Also show the answer's status and headers, on standard error")
    .addHelpText(
      'after',
      examples(
        "tenantry fn invoke hello '/?name=Ada' --tenant acme",
        `tenantry fn invoke orders --tenant acme --data '{"item": "anvil"}'`,
      ),
    )
    .action(async (name, path, { tenant: namespace, data, dataBinary, method, header = [], include }) => {
      const body = data?.startsWith('@') ? await readText(shell, data.slice(1), binaryAdvice) : data;
      const bodyBase64 = dataBinary && (await readBytes(shell, dataBinary)).toString('base64');
      const headers = header.map(([name, value]) => ({ name, value: value.trim() }));
      const input = { namespace, name, path, method, headers, body, bodyBase64 };
      const { invocation } = await api.change(InvokeFunctionDocument, input);
      const { status, latencyMs, coldStart } = invocation;
      const answer = Buffer.from(invocation.bodyBase64, 'base64');

      if (include || (out.stdout.isLive && !out.json))
        out.remark(httpStatus(status), dim(` in ${duration(latencyMs)}${coldStart ? ', a cold start' : ''}`));
      if (include) out.stderr.lines(invocation.headers.map(({ name, value }) => [dim(`${name}: `), value]));
      if (out.json) out.result({ ...invocation, body: answer.toString() }, []);
      // A file or a pipe gets the body unchanged.
      else if (!shell.stdout.isTTY) shell.stdout.write(answer);
      else if (!isUtf8(answer))
        out.remark(`The body is ${answer.length} bytes that are not text. Redirect it to a file.`);
      else if (answer.length > 0) out.stdout.line(answer.toString().replace(/\r?\n$/, ''));

      if (status < 400) return;
      const hint = status >= 500 ? ` See: tenantry fn logs ${name} --tenant ${namespace}` : '';
      throw new Failure('failed', `${name} answered ${status}.${hint}`);
    });
}
