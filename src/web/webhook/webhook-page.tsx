import { HistoryAwayNotice, useHistoryAway } from '../admin/history-away.tsx';
import { requireFresh } from '../data/cache.ts';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import {
  DeleteWebhookDocument,
  type ListedWebhookFragment,
  UpdateWebhookDocument,
  WebhookListDocument,
} from '../generated/operations.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { Facts } from '../ui/facts.tsx';
import { Card } from '../ui/layout.tsx';
import { Link, navigate, paths } from '../ui/navigation.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { EnabledBadge } from './badges.tsx';
import { Deliveries } from './deliveries.tsx';
import { EditWebhookDialog, RotateSecretDialog } from './webhook-dialogs.tsx';

const listPath = paths.admin('webhooks');

export function WebhookPage({ name }: { name: string }) {
  const list = useQuery(WebhookListDocument, {});
  const back = (
    <Link className="button" to={listPath}>
      All webhooks
    </Link>
  );
  return (
    <Loaded from={list}>
      {({ webhooks }) => {
        const webhook = webhooks.find((each) => each.name === name);
        return webhook ? (
          <div key={webhook.id} className="stack">
            <Summary webhook={webhook} />
            <Deliveries webhook={webhook} />
          </div>
        ) : (
          <Empty icon="search" title={`There is no webhook named ${name}`} action={back}>
            It may have been deleted.
          </Empty>
        );
      }}
    </Loaded>
  );
}

function Summary({ webhook }: { webhook: ListedWebhookFragment }) {
  const { name, url, types, enabled, disabledReason, overlapEndsAt, createdAt } = webhook;
  return (
    <Card title={name} actions={useViewer().mayAdminister && <Actions webhook={webhook} />}>
      <HistoryAwayNotice>nothing is sent, and webhooks cannot be changed.</HistoryAwayNotice>
      <div className="padded">
        <Facts
          of={{
            State: (
              <>
                <EnabledBadge enabled={enabled} /> {disabledReason}
              </>
            ),
            URL: <code>{url}</code>,
            Events: types ? <code>{types.join(', ')}</code> : 'All',
            'Old secret': overlapEndsAt && (
              <>
                Stops signing <RelativeTime at={overlapEndsAt} />
              </>
            ),
            Created: <RelativeTime at={createdAt} />,
          }}
        />
      </div>
    </Card>
  );
}

function Actions({ webhook }: { webhook: ListedWebhookFragment }) {
  const { name, enabled } = webhook;
  const away = useHistoryAway();
  return (
    <>
      <DialogButton
        disabled={away}
        dialog={(close) => <EditWebhookDialog webhook={webhook} onClose={close} />}
      >
        Edit
      </DialogButton>
      <DialogButton
        disabled={away}
        dialog={(close) => <RotateSecretDialog webhook={webhook} onClose={close} />}
      >
        Rotate secret
      </DialogButton>
      {!away && (
        <>
          {/* The key keeps an open "Disable" from turning into "Enable" when somebody else is quicker. */}
          <ConfirmButton
            key={String(enabled)}
            variant={enabled ? 'plain' : 'primary'}
            verb={enabled ? 'Disable' : 'Enable'}
            subject={name}
            action={() => mutate(UpdateWebhookDocument, { name, enabled: !enabled })}
          >
            {enabled
              ? 'Nothing is sent to it. Its deliveries wait, and new events are kept as dead deliveries, which you can send again.'
              : 'The deliveries that wait are sent now. Dead ones are sent only if you ask for that.'}
          </ConfirmButton>
          <ConfirmButton
            verb="Delete"
            subject={name}
            // Reading it again closes the dialog if a namesake has taken its place.
            action={({ prepare }) =>
              prepare(requireFresh).then(() => mutate(DeleteWebhookDocument, { name }))
            }
            onDone={() => navigate(listPath, { replace: true })}
          >
            Its secret and its deliveries are deleted too, also those that are yet to be sent.
          </ConfirmButton>
        </>
      )}
    </>
  );
}
