import { HistoryAwayNotice, useHistoryAway } from '../admin/history-away.tsx';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { WebhookBacklogsDocument, WebhookListDocument } from '../generated/operations.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount, formatCountOf } from '../ui/format.ts';
import { Card, Table } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { EnabledBadge } from './badges.tsx';
import { NewWebhookDialog } from './webhook-dialogs.tsx';

export function Webhooks() {
  const { mayAdminister } = useViewer();
  const away = useHistoryAway();
  const list = useQuery(WebhookListDocument, {});
  // Apart from the list, which can be read without the history.
  const backlogs = useQuery(WebhookBacklogsDocument, {}, { pollMs: 15_000 });
  const backlogOf = (id: string) =>
    backlogs.error ? undefined : backlogs.data?.webhooks.find((each) => each.id === id);
  const newWebhook = (
    <DialogButton icon="plus" disabled={away} dialog={(close) => <NewWebhookDialog onClose={close} />}>
      New webhook
    </DialogButton>
  );
  return (
    <Card title="Webhooks" actions={mayAdminister && newWebhook}>
      <HistoryAwayNotice>nothing is sent, and webhooks cannot be changed.</HistoryAwayNotice>
      <Loaded from={list}>
        {({ webhooks }) =>
          webhooks.length === 0 ? (
            <Empty icon="send" title="No webhooks yet">
              Create one to tell another system when a tenant goes live, a deploy fails or a limit is reached.
            </Empty>
          ) : (
            <Table label="webhooks" columns={['Webhook', 'State', 'URL', 'Events', 'Not delivered']}>
              {webhooks.map(({ id, name, enabled, url, types }) => (
                <tr key={id}>
                  <td>
                    <Link className="row-link" to={paths.admin('webhooks', name)}>
                      <Name>{name}</Name>
                    </Link>
                  </td>
                  <td>
                    <EnabledBadge enabled={enabled} />
                  </td>
                  <td className="muted">
                    <code>{url}</code>
                  </td>
                  <td className="muted">{types ? formatCountOf(types.length, 'type') : 'All'}</td>
                  <td className="muted">
                    <Backlog
                      waiting={backlogOf(id)?.waiting.totalCount}
                      dead={backlogOf(id)?.dead.totalCount}
                    />
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
    </Card>
  );
}

function Backlog({ waiting, dead }: { waiting: number | undefined; dead: number | undefined }) {
  if (waiting === undefined || dead === undefined) return '–';
  if (waiting + dead === 0) return 'None';
  return (
    <div className="row">
      {waiting > 0 && <Badge>{formatCount(waiting)} waiting</Badge>}
      {dead > 0 && <Badge tone="bad">{formatCount(dead)} dead</Badge>}
    </div>
  );
}
