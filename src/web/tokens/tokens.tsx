import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import {
  AdminTokensDocument,
  CreateAdminTokenDocument,
  CreateTokenDocument,
  RevokeAdminTokenDocument,
  RevokeTokenDocument,
  TokensDocument,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { TokenList } from './token-list.tsx';

export function Tokens() {
  const { name: namespace, exists } = useTenant();
  const { mayManage } = useViewer();
  const { data, error } = useQuery(TokensDocument, { namespace });
  return (
    <TokenList
      title="Tokens"
      purpose="A token lets a person or a script sign in as this tenant, and no other."
      tokens={{ data: data?.tenantTokens, error }}
      editable={mayManage && exists}
      scopes={{
        CALL: 'Calls private functions, and sees nothing.',
        READ: 'Sees code, logs and figures, but no secret.',
        INVOKE: 'Both calls and reads.',
        MANAGE: 'Also deploys, changes and deletes.',
      }}
      create={async (input) =>
        (await mutate(CreateTokenDocument, { namespace, ...input })).createTenantToken.created?.secret
      }
      revoke={(id) => mutate(RevokeTokenDocument, { namespace, id })}
    />
  );
}

export function AdminTokens() {
  const { mayAdminister } = useViewer();
  const { data, error } = useQuery(AdminTokensDocument, {});
  return (
    <TokenList
      title="Admin tokens"
      purpose="Give each person or system an admin token of its own, so that the audit log can tell them apart. The server's own admin token is not listed."
      tokens={{ data: data?.adminTokens, error }}
      editable={mayAdminister}
      scopes={{
        READ: 'Sees every tenant, and changes nothing.',
        MANAGE: 'Does all that an admin can, and creates more tokens.',
      }}
      create={async ({ name, scope, expiresAt }) => {
        const input = { name, expiresAt, readOnly: scope === 'READ' };
        return (await mutate(CreateAdminTokenDocument, input)).createAdminToken.created?.secret;
      }}
      revoke={(id) => mutate(RevokeAdminTokenDocument, { id })}
    />
  );
}
