import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { RevokeTokenDocument, TokensDocument } from '../generated/operations.ts';
import { ConfirmButton, DialogButton } from '../ui/dialog.tsx';
import { sentenceCase } from '../ui/format.ts';
import { Card, Table } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { RelativeTime, useNow } from '../ui/time.tsx';
import { TokenDialog } from './token-dialog.tsx';

export function Tokens({ namespace }: { namespace: string }) {
  const { mayManage } = useViewer();
  const query = useQuery(TokensDocument, { namespace });
  const revoke = (id: string) => mutate(RevokeTokenDocument, { namespace, id }).then(query.refresh);
  const dialog = (close: () => void) => (
    <TokenDialog namespace={namespace} onCreated={query.refresh} onClose={close} />
  );

  return (
    <Card
      title="Tokens"
      actions={
        mayManage && (
          <DialogButton icon="plus" dialog={dialog}>
            New token
          </DialogButton>
        )
      }
    >
      <Loaded from={query}>
        {({ tenantTokens }) =>
          tenantTokens.length === 0 ? (
            <Empty icon="key" title="No tokens yet">
              Create one to let a person or a script sign in as this tenant, and no other.
            </Empty>
          ) : (
            <Table label="tokens" columns={['Name', 'Token', 'Scope', 'Created', 'Expires', '']}>
              {tenantTokens.map(({ id, name, scope, functionNames, author, createdAt, expiresAt }) => (
                <tr key={id}>
                  <td>
                    <strong>{name}</strong>
                  </td>
                  <td className="muted">
                    <code>tnt_{id}…</code>
                  </td>
                  <td>
                    <Badge>{sentenceCase(scope)}</Badge>{' '}
                    {functionNames && <code>{functionNames.join(', ')}</code>}
                  </td>
                  <td className="muted">
                    <RelativeTime at={createdAt} /> by {author}
                  </td>
                  <td className="muted">{expiresAt ? <Expiry at={expiresAt} /> : 'Never'}</td>
                  <td className="actions">
                    {mayManage && (
                      <ConfirmButton variant="quiet" verb="Revoke" subject={name} action={() => revoke(id)}>
                        Whoever uses it is signed out at once.
                      </ConfirmButton>
                    )}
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

function Expiry({ at }: { at: string }) {
  return Date.parse(at) > useNow() ? <RelativeTime at={at} /> : <Badge tone="warning">Expired</Badge>;
}
