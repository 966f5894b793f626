import { InvokeFunctionDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { duration, httpStatus } from '../terminal/format.ts';
import { dim } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { headerLines, printBody, requestFrom, withRequest } from './http-message.ts';

export function addInvoke({ commandInTenant, ...client }: Group): void {
  const { api, out, shell } = client;
  withRequest(commandInTenant('invoke', 'Call a function'))
    .description('It works on private functions too, prints the body, and fails on a status of 400 or above.')
    .option('-i, --include', "Also show the answer's status and headers, on standard error")
    .addHelpText(
      'after',
      examples(
        "tenantry fn invoke hello '/?name=Ada' --tenant acme",
        `tenantry fn invoke orders --tenant acme --data '{"item": "anvil"}'`,
      ),
    )
    .action(async (name, path, { tenant: namespace, include, ...options }) => {
      const input = { namespace, name, path, ...(await requestFrom(shell, options)) };
      const { invocation } = await api.change(InvokeFunctionDocument, input);
      const { status, latencyMs, coldStart } = invocation;
      const answer = Buffer.from(invocation.bodyBase64, 'base64');

      if (include || (out.stdout.isLive && !out.json))
        out.remark(httpStatus(status), dim(` in ${duration(latencyMs)}${coldStart ? ', a cold start' : ''}`));
      if (include) out.stderr.lines(headerLines(invocation.headers));
      if (out.json) out.result({ ...invocation, body: answer.toString() }, []);
      else printBody(client, answer);

      if (status < 400) return;
      const hint = status >= 500 ? ` See: tenantry fn logs ${name} --tenant ${namespace}` : '';
      throw new Failure('failed', `${name} answered ${status}.${hint}`);
    });
}
