import { followTenants } from '../api/follow-tenants.ts';
import { ViewerDocument } from '../api/generated/operations.ts';
import { withSocket } from '../api/socket.ts';
import { optional } from '../syntax/parameters.ts';
import { clockTime } from '../terminal/format.ts';
import { dim, yellow } from '../terminal/text.ts';
import { clientCommand } from './client-command.ts';
import { eventLine } from './tenant-text.ts';

export const watch = clientCommand(
  {
    about: 'It starts with the present state, and goes on across restarts of the server.',
    args: { name: optional('Only this tenant, which need not exist yet') },
    examples: ['tenantry tenant watch', 'tenantry tenant watch acme --json'],
  },
  async ({ api, out, args: { name } }) => {
    // A stream would wait for a server that is not there, where a query says what is wrong.
    await api.query(ViewerDocument, {});
    await withSocket(
      api,
      (client) =>
        new Promise((_resolve, reject) => {
          followTenants(client, name, {
            onEvent(event) {
              const { at, namespace } = event;
              if (namespace) out.event(event, [dim(clockTime(at)), ' ', eventLine(event, namespace)]);
              else if (out.json) out.stdout.json(event);
            },
            onStatus(status) {
              if (status === 'live') out.remark(dim('Watching. Press Ctrl-C to stop.'));
              if (status === 'reconnecting') out.remark(yellow('The connection was lost. Reconnecting...'));
            },
            onFailure: reject,
          });
        }),
    );
  },
);
