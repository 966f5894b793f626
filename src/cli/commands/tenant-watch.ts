import type { Follow } from '../../client/follow.ts';
import type { Api } from '../api/api.ts';
import { followTenants, type TenantFilter } from '../api/follow-tenants.ts';
import { ViewerDocument } from '../api/generated/operations.ts';
import { unlessAborted, withSocket } from '../api/socket.ts';
import { clockTime } from '../terminal/format.ts';
import type { Output } from '../terminal/output.ts';
import { dim, yellow } from '../terminal/text.ts';
import { eventLine } from './tenant-text.ts';

/** Prints the changes of one tenant, or of all that pass the filter, until it is refused or interrupted. */
export async function watchTenants(
  api: Api,
  out: Output,
  name: string | undefined,
  filter: TenantFilter,
): Promise<never> {
  // A stream would wait for a server that is not there, where a query says what is wrong.
  await api.query(ViewerDocument, {});
  return withSocket(api, (client) => {
    let stream: Follow<unknown>;
    const refused = new Promise<never>((_resolve, reject) => {
      stream = followTenants(client, name, {
        filter,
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
    });
    return unlessAborted(api.signal, refused).finally(() => stream.stop());
  });
}
