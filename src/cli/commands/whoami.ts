import { CallerDocument, type CallerQuery } from '../api/generated/operations.ts';
import { relativeTime } from '../terminal/format.ts';
import { details } from '../terminal/layout.ts';
import { examples } from '../usage.ts';
import { clientCommand, defaultTenant } from './client.ts';

export const whoamiCommand = clientCommand((command, client) => {
  const { api, out, server } = client;
  command
    .description('It asks the server, so it also checks the token.')
    .addHelpText('after', examples('tenantry whoami', 'tenantry whoami --context prod --json'))
    .action(async () => {
      const { chosenBy = 'the current context', context } = server();
      const { url, tokenSource } = api.connection();
      const { viewer } = await api.query(CallerDocument, {});
      const tenant = defaultTenant(client) ?? viewer.namespaceName;
      out.result(
        { url, context: context?.name ?? null, chosenBy, defaultTenant: tenant, ...viewer },
        details({
          Server: `${url} (${viewer.backend})`,
          'Chosen by': chosenBy,
          Context: context?.name,
          'Token from': !context && tokenSource,
          Caller: callerText(viewer),
          Scope: viewer.scope.toLowerCase(),
          Functions: viewer.functionNames?.join(', '),
          Expires: viewer.expiresAt && relativeTime(viewer.expiresAt),
          'Default tenant': tenant,
        }),
      );
    });
});

export function callerText({ subject, namespaceName }: CallerQuery['viewer']): string {
  return namespaceName ? `${subject} of the tenant ${namespaceName}` : subject;
}
