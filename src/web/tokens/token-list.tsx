import { HistoryAwayNotice, useHistoryAway } from '../admin/history-away.tsx';
import type { Loading } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import type { AdminTokensQuery } from '../generated/operations.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { sentenceCase } from '../ui/format.ts';
import { Card, Table } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { Badge } from '../ui/status.tsx';
import { RelativeTime, useNow } from '../ui/time.tsx';
import { TokenDialog, type TokenMaker } from './token-dialog.tsx';

type Token = AdminTokensQuery['adminTokens'][number] & { functionNames?: string[] | null };
type Revoke = (id: string) => Promise<unknown>;

interface TokenListProps extends TokenMaker {
  title: string;
  purpose: string;
  tokens: Loading<readonly Token[]>;
  editable: boolean;
  revoke: Revoke;
}

export function TokenList({ title, purpose, tokens, editable, revoke, ...maker }: TokenListProps) {
  const away = useHistoryAway();
  const newToken = (
    <DialogButton icon="plus" disabled={away} dialog={(close) => <TokenDialog {...maker} onClose={close} />}>
      New token
    </DialogButton>
  );
  return (
    <Card title={title} actions={editable && newToken}>
      <HistoryAwayNotice>tokens can be revoked, but not created.</HistoryAwayNotice>
      <Loaded from={tokens}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon="key" title="No tokens yet">
              {purpose}
            </Empty>
          ) : (
            <Table label="tokens" columns={['Name', 'Token', 'Scope', 'Created', 'Expires', '']}>
              {all.map((token) => (
                <TokenRow key={token.id} token={token} revoke={editable ? revoke : undefined} />
              ))}
            </Table>
          )
        }
      </Loaded>
    </Card>
  );
}

function TokenRow({ token, revoke }: { token: Token; revoke: Revoke | undefined }) {
  const { id, name, scope, functionNames, author, createdAt, expiresAt } = token;
  const own = useViewer().tokenId === id;
  const now = useNow();
  const expired = expiresAt !== null && Date.parse(expiresAt) <= now;
  return (
    <tr className={expired ? 'muted' : undefined}>
      <td>
        <strong>
          <Name>{name}</Name>
        </strong>
        {own && <small>You are signed in with it</small>}
      </td>
      <td className="muted">
        <code>tnt_{id}…</code>
      </td>
      <td>
        <Badge>{sentenceCase(scope)}</Badge> {functionNames && <code>{functionNames.join(', ')}</code>}
      </td>
      <td className="muted">
        <RelativeTime at={createdAt} /> by {author}
      </td>
      <td className="muted">
        {expired && <Badge tone="warning">Expired</Badge>}{' '}
        {expiresAt ? <RelativeTime at={expiresAt} /> : 'Never'}
      </td>
      <td className="actions">
        {revoke && (
          <ConfirmButton variant="quiet" verb="Revoke" subject={name} action={() => revoke(id)}>
            {own && <strong>You are signed in with this token, and will be signed out. </strong>}
            {expired ? 'It has expired, so this only takes it off the list.' : 'It stops working at once.'}
            {scope === 'MANAGE' && ' Tokens that were created with it are not revoked.'}
          </ConfirmButton>
        )}
      </td>
    </tr>
  );
}
