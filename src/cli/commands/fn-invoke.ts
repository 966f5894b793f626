import { InvokeFunctionDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import {
  httpMethod,
  optional,
  pair,
  repeated,
  required,
  short,
  single,
  text,
  toggle,
} from '../syntax/parameters.ts';
import { duration, httpStatus } from '../terminal/format.ts';
import { readText } from '../terminal/input.ts';
import type { Output } from '../terminal/output.ts';
import { dim } from '../terminal/text.ts';
import { commandInTenant } from './client-command.ts';

export const invoke = commandInTenant(
  {
    about: 'It works on private functions too, prints the body, and fails on a status of 400 or above.',
    args: { name: required('The function'), path: optional('The path that it sees, with any query') },
    flags: {
      data: short('d', text('BODY', 'The body. @FILE reads a file, and @- standard input')),
      method: short('X', single('METHOD', 'Default: POST with a body, else GET', httpMethod)),
      header: short('H', repeated('NAME:VALUE', 'A header', pair(':'))),
      include: short('i', toggle("Also show the answer's status and headers, on standard error")),
    },
    examples: [
      "tenantry fn invoke hello '/?name=Ada' --tenant acme",
      `tenantry fn invoke orders --tenant acme --data '{"item": "anvil"}'`,
    ],
  },
  async ({ api, out, namespace, args: { name, path }, flags: { data, method, header, include } }) => {
    const body = data?.startsWith('@') ? await readText(data.slice(1)) : data;
    const headers = header.map(([name, value]) => ({ name, value: value.trim() }));
    const input = { namespace, name, path, method, headers, body };
    const { invocation } = await api.change(InvokeFunctionDocument, input);
    const { status, latencyMs, coldStart } = invocation;

    if (include || (out.stdout.isLive && !out.json))
      out.remark(httpStatus(status), dim(` in ${duration(latencyMs)}${coldStart ? ', a cold start' : ''}`));
    if (include) out.stderr.lines(invocation.headers.map(({ name, value }) => [dim(`${name}: `), value]));
    if (out.json) out.result(invocation, []);
    else printBody(out, invocation.body);

    if (status < 400) return;
    const hint = status >= 500 ? ` See: tenantry fn logs ${name} --tenant ${namespace}` : '';
    throw new Failure('failed', `${name} answered ${status}.${hint}`);
  },
);

/** A file or a pipe gets the body unchanged. */
function printBody(out: Output, body: string): void {
  if (process.stdout.isTTY) out.stdout.write(body === '' || body.endsWith('\n') ? body : `${body}\n`);
  else process.stdout.write(body);
}
