import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { SubmitButton } from '../forms/submit-button.tsx';
import {
  DeliveryBodyDocument,
  DeliveryDetailDocument,
  type DeliveryDetailQuery,
  type ListedDeliveryFragment,
  type ListedWebhookFragment,
  RedeliverDocument,
} from '../generated/operations.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Facts } from '../ui/facts.tsx';
import { formatDuration, formatMoment } from '../ui/format.ts';
import { Scrollable } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { DeliveryBadge } from './badges.tsx';

interface DeliveryDialogProps {
  id: string;
  webhook: ListedWebhookFragment;
  maySend: boolean;
  onClose(): void;
}

export function DeliveryDialog({ id, webhook, maySend, onClose }: DeliveryDialogProps) {
  // Whoever has sent it is watching for the answer.
  const query = useQuery(DeliveryDetailDocument, { id }, { pollMs: 1000 });
  const found = query.data?.webhookDelivery;
  const delivery = found?.webhook?.id === webhook.id ? found : undefined;
  return (
    <Dialog title={delivery ? `Delivery of ${delivery.type}` : 'Delivery'} onClose={onClose}>
      <div className="form wide-dialog">
        <Loaded from={query}>
          {() =>
            delivery ? (
              <Detail delivery={delivery} enabled={webhook.enabled} />
            ) : (
              <p className="muted">{webhook.name} has no such delivery. It may have expired.</p>
            )
          }
        </Loaded>
        <footer>
          {maySend && delivery && (
            <SubmitButton
              title={`Send ${delivery.type} to ${webhook.name}`}
              disabled={delivery.status === 'RUNNING'}
              action={() => mutate(RedeliverDocument, { id })}
            >
              {delivery.status === 'QUEUED' ? 'Send now' : 'Send again'}
            </SubmitButton>
          )}
          <Button onClick={onClose}>Close</Button>
        </footer>
      </div>
    </Dialog>
  );
}

function Detail({
  delivery,
  enabled,
}: {
  delivery: NonNullable<DeliveryDetailQuery['webhookDelivery']>;
  enabled: boolean;
}) {
  const { id, status, reason, namespaceName, createdAt, dueAt, attempts, answerBody } = delivery;
  const payload = useQuery(DeliveryBodyDocument, { id }, { constant: true });
  return (
    <>
      <Facts
        of={{
          Status: (
            <>
              <DeliveryBadge status={status} /> {reason}
            </>
          ),
          'Next attempt': dueAt && (enabled ? <RelativeTime at={dueAt} /> : 'Once the webhook is enabled'),
          Tenant: namespaceName,
          Created: formatMoment(createdAt),
          Id: <code>{id}</code>,
        }}
      />
      {attempts.length > 0 && (
        <section>
          <h3>Attempts</h3>
          <ol className="attempts">
            {attempts.toReversed().map((attempt) => (
              <li key={attempt.number}>
                <span className="muted">{attempt.number}.</span>
                <span>
                  <AttemptOutcome attempt={attempt} />
                </span>
                <span className="muted">
                  {attempt.endedAt &&
                    `${formatDuration(Date.parse(attempt.endedAt) - Date.parse(attempt.startedAt))} · `}
                  <RelativeTime at={attempt.startedAt} />
                </span>
              </li>
            ))}
          </ol>
        </section>
      )}
      {answerBody && <Body title="Start of the last answer" text={answerBody} />}
      <Loaded from={payload}>
        {({ webhookDelivery: stored }) =>
          stored?.body && (
            <Body
              title="Payload"
              text={stored.body}
              shown={JSON.stringify(JSON.parse(stored.body), null, 2)}
            />
          )
        }
      </Loaded>
    </>
  );
}

/** `text` is what is copied, since a signature holds only for the exact bytes. */
function Body({ title, text, shown = text }: { title: string; text: string; shown?: string }) {
  return (
    <div className="delivery-body">
      <h3>{title}</h3>
      <CopyButton text={text} label={`Copy the ${title.toLowerCase()}`} />
      <Scrollable label={title}>
        <pre>{shown}</pre>
      </Scrollable>
    </div>
  );
}

export function AttemptOutcome({
  attempt: { status, error, endedAt },
}: {
  attempt: ListedDeliveryFragment['attempts'][number];
}) {
  // A redirect is a failure here.
  if (status !== null) return <Badge tone={error ? 'bad' : 'good'}>{status}</Badge>;
  return error ?? (endedAt ? 'Cut short' : 'Under way');
}
