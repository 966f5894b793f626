import { eventTypes, testType } from '../../client/webhook-events.ts';
import { useHistoryAway } from '../admin/history-away.tsx';
import { mutate } from '../data/requests.ts';
import { usePages, useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { SubmitButton } from '../forms/submit-button.tsx';
import { useForm } from '../forms/use-form.ts';
import {
  DeadDeliveryCountDocument,
  DeliveryListDocument,
  type ListedDeliveryFragment,
  type ListedWebhookFragment,
  RedeliverDeadDocument,
  TestWebhookDocument,
  type WebhookDeliveryStatus,
} from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Filters, SelectFilter } from '../ui/filters.tsx';
import { formatCountOf } from '../ui/format.ts';
import { HistoryUnavailable, isHistoryAway } from '../ui/from-history.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { LoadMore } from '../ui/load-more.tsx';
import { Name } from '../ui/name.tsx';
import { useSearchParameter } from '../ui/navigation.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { reserveToast } from '../ui/toasts.tsx';
import { DeliveryBadge, statusNames } from './badges.tsx';
import { AttemptOutcome, DeliveryDialog } from './delivery-dialog.tsx';

const statuses = Object.keys(statusNames) as WebhookDeliveryStatus[];
const statusOptions = Object.fromEntries([
  ['', 'Any'],
  ...statuses.map((status) => [status.toLowerCase(), statusNames[status]]),
]);
const typeOptions = Object.fromEntries([
  ['', 'Any'],
  ...[...eventTypes, testType].map((type) => [type, type]),
]);

export function Deliveries({ webhook }: { webhook: ListedWebhookFragment }) {
  const { name, enabled } = webhook;
  const [statusText] = useSearchParameter('status');
  const type = useSearchParameter('type')[0] || undefined;
  const [openId, setOpenId] = useSearchParameter('delivery');
  const status = statusText ? statuses.filter((each) => each.toLowerCase() === statusText) : undefined;
  const deliveries = usePages(
    DeliveryListDocument,
    { name, status, type },
    (result) => result.webhook?.deliveries,
  );
  const dead = useQuery(DeadDeliveryCountDocument, { name, type }).data?.webhook?.deliveries.totalCount ?? 0;
  const [{ mayAdminister }, away] = [useViewer(), useHistoryAway()];
  const maySend = mayAdminister && enabled && !away;

  const actions = (
    <>
      {dead > 0 && (
        <DialogButton dialog={(close) => <RedeliverDeadDialog {...{ name, type, dead }} onClose={close} />}>
          Send dead ones again
        </DialogButton>
      )}
      <SubmitButton
        icon="send"
        title={`Send a test to ${name}`}
        action={() => mutate(TestWebhookDocument, { name })}
        onDone={({ testWebhook }) => setOpenId(testWebhook.delivery?.id ?? '')}
      >
        Send a test
      </SubmitButton>
    </>
  );
  if (isHistoryAway(deliveries.error))
    return <HistoryUnavailable title="Deliveries" error={deliveries.error} />;
  return (
    <Card title="Deliveries" actions={maySend && actions}>
      <Filters>
        <SelectFilter label="Status" parameter="status" options={statusOptions} />
        <SelectFilter label="Event" parameter="type" options={typeOptions} />
      </Filters>
      <Loaded from={deliveries}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon="send" title={status || type ? 'No deliveries match' : 'No deliveries yet'}>
              {status || type
                ? 'Try another status or event.'
                : 'Each event appears here with its attempts. A test shows whether the receiver works.'}
            </Empty>
          ) : (
            <Table label="deliveries" columns={['Event', 'Tenant', 'Status', 'Last attempt', 'Created', '']}>
              {all.map((delivery) => (
                <DeliveryRow
                  key={delivery.id}
                  delivery={delivery}
                  enabled={enabled}
                  onOpen={() => setOpenId(delivery.id)}
                />
              ))}
            </Table>
          )
        }
      </Loaded>
      <LoadMore of={deliveries} label="Show older deliveries" />
      {openId && (
        <DeliveryDialog
          key={openId}
          id={openId}
          webhook={webhook}
          maySend={maySend}
          onClose={() => setOpenId('')}
        />
      )}
    </Card>
  );
}

function DeliveryRow({
  delivery,
  enabled,
  onOpen,
}: {
  delivery: ListedDeliveryFragment;
  enabled: boolean;
  onOpen(): void;
}) {
  const { type, namespaceName, status, dueAt, attempts, createdAt } = delivery;
  const last = attempts.at(-1);
  return (
    <tr>
      <td>
        <code>{type}</code>
      </td>
      <td>{namespaceName && <Name>{namespaceName}</Name>}</td>
      <td>
        <DeliveryBadge status={status} />{' '}
        {dueAt && enabled && (
          <span className="muted">
            due <RelativeTime at={dueAt} />
          </span>
        )}
      </td>
      <td className="muted">{last ? <AttemptOutcome attempt={last} /> : 'None'}</td>
      <td className="muted">
        <RelativeTime at={createdAt} />
      </td>
      <td className="actions">
        <Button variant="quiet" aria-haspopup="dialog" aria-label={`Details of ${type}`} onClick={onOpen}>
          Details
        </Button>
      </td>
    </tr>
  );
}

interface RedeliverDeadProps {
  name: string;
  type: string | undefined;
  dead: number;
  onClose(): void;
}

function RedeliverDeadDialog({ name, type, dead, onClose }: RedeliverDeadProps) {
  const form = useForm({ since: '' });
  async function redeliver({ values }: Pick<typeof form, 'values'>): Promise<string> {
    const since = values.since ? new Date(values.since).toISOString() : undefined;
    const { count } = (await mutate(RedeliverDeadDocument, { name, type, since })).redeliverDeadDeliveries;
    return `Queued ${formatCountOf(count ?? 0, 'dead delivery', 'dead deliveries')} for ${name} again.`;
  }
  return (
    <FormDialog
      title="Send dead deliveries again"
      submit="Send again"
      form={form}
      onSubmit={redeliver}
      showLate={(outcome) => outcome}
      onDone={(outcome) => reserveToast()('good', outcome)}
      onClose={onClose}
    >
      <p className="muted">
        {name} has {formatCountOf(dead, 'dead delivery', 'dead deliveries')}
        {type && ` of ${type}`}. Each keeps its id and payload, and gets all of its retries again.
      </p>
      <TextField
        label="Only events since"
        field={form.field('since')}
        type="datetime-local"
        max="9999-12-31T00:00"
        hint="In your time zone. Empty for all of them."
      />
    </FormDialog>
  );
}
