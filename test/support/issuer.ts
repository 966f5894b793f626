// A real OpenID provider on loopback, which gives each of its clients JWT access tokens.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { onTestFinished } from 'vitest';

export const audience = 'https://tenantry.test';
const claimsByClient = {
  ann: { email: 'ann@example.com' },
  'shared-name': {},
  operator: { realm: { roles: ['viewer', 'admin'] } },
  watcher: { realm: { roles: ['viewer'] } },
};

/** JWT access tokens and fixed clients need no store. */
class Unstored {
  async find() {}
  async upsert() {}
}

function newKey() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return { ...privateKey.export({ format: 'jwk' }), kid: randomUUID() };
}

export async function startIssuer() {
  const requests: string[] = [];
  let handle: ReturnType<Provider['callback']>;
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader('connection', 'close');
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const url = `http://127.0.0.1:${port}`;
  const down = () => void server.close().closeAllConnections();
  onTestFinished(down);

  /** From now on it signs with a new key, and no longer publishes the old. */
  function rotate(): void {
    handle = new Provider(url, {
      jwks: { keys: [newKey()] },
      adapter: Unstored,
      cookies: { keys: [randomUUID()] },
      clients: Object.keys(claimsByClient).map((client_id) => ({
        client_id,
        client_secret: 'secret',
        grant_types: ['client_credentials'],
        redirect_uris: [],
        response_types: [],
      })),
      ttl: { ClientCredentials: 600 },
      extraTokenClaims: (_context, { clientId }) => claimsByClient[clientId],
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        resourceIndicators: { getResourceServerInfo: () => ({ scope: '', accessTokenFormat: 'jwt' }) },
      },
    }).callback();
  }
  rotate();

  return {
    url,
    requests,
    rotate,
    down,
    up: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    settings: {
      issuer: url,
      audience,
      adminClaim: { 'realm.roles': 'admin' },
      readOnlyAdminClaim: { 'realm.roles': 'viewer' },
    },
    async tokenOf(client: keyof typeof claimsByClient, resource = audience): Promise<string> {
      const body = new URLSearchParams({ grant_type: 'client_credentials', resource });
      const headers = { authorization: `Basic ${btoa(`${client}:secret`)}` };
      return (await (await fetch(`${url}/token`, { method: 'POST', headers, body })).json()).access_token;
    },
  };
}
