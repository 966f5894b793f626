import { type Follow, follow } from '../../client/follow.ts';
import {
  LimitEventsDocument,
  type LimitEventsSubscription,
  LimitUsageDocument,
  ViewerDocument,
} from '../api/generated/operations.ts';
import { failureOf, unlessAborted, withSocket } from '../api/socket.ts';
import { Failure } from '../failure.ts';
import { clockTime } from '../terminal/format.ts';
import { dim, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { type Client, clientGroup } from './client.ts';

export const limitCommands = clientGroup((group) => {
  const { api, out } = group;
  group
    .commandInTenant('show', "Show a tenant's limits, and how much of each is in use")
    .addHelpText('after', examples('tenantry limit show --tenant acme'))
    .action(async ({ tenant }) => {
      const { namespace } = await api.query(LimitUsageDocument, { name: tenant });
      if (!namespace) throw new Failure('notFound', `There is no tenant named ${JSON.stringify(tenant)}.`);
      out.list(
        namespace.limitUsage,
        ({ limit, used, most }) => ({ limit, used: String(used ?? '-'), most: String(most ?? 'no limit') }),
        'No limits.',
      );
    });

  group
    .commandAcrossTenants('watch', 'Print the limits that tenants are near or at, and each new one')
    .addHelpText('after', examples('tenantry limit watch', 'tenantry limit watch --tenant acme --json'))
    .action(({ tenant }) => watchLimits(group, tenant));
});

async function watchLimits({ api, out }: Client, namespace: string | undefined): Promise<never> {
  // A stream would wait for a server that is not there, where a query says what is wrong.
  await api.query(ViewerDocument, {});
  return withSocket(api, (client) => {
    let stream: Follow<never>;
    const refused = new Promise<never>((_resolve, reject) => {
      stream = follow<LimitEventsSubscription['limitEvents'], never>(
        client,
        { query: String(LimitEventsDocument), variables: { namespace }, apply() {} },
        {
          onEvent(event) {
            if (!event.crossing) return void (out.json && out.stdout.json(event));
            const { tenant, limit, level, used, most, at } = event.crossing;
            const verb = level === 'REACHED' ? 'has reached' : 'is nearing';
            out.event(event, [
              dim(clockTime(at)),
              ` ${tenant} ${verb} its limit of ${limit}: ${used} of ${most}`,
            ]);
          },
          onStatus(status) {
            if (status === 'live') out.remark(dim('Watching. Press Ctrl-C to stop.'));
            if (status === 'reconnecting') out.remark(yellow('The connection was lost. Reconnecting...'));
          },
          onError: (error) => reject(failureOf(error)),
        },
      );
    });
    return unlessAborted(api.signal, refused).finally(() => stream.stop());
  });
}
