// Throttling and Amazon's sources of credentials, which the real S3 server of the other tests does not have.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '../../src/lib/hash.ts';
import { readConfig } from '../../src/settings/index.ts';
import { S3ArchiveStore } from '../../src/storage/archives/s3-archive-store.ts';
import { s3LocationOf } from '../../src/storage/archives/s3-location.ts';
import { CreateFunctionDocument } from '../generated/operations.ts';
import { idsIn, put } from '../support/archive-stores.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { fakeBasics } from '../support/fake-clock.ts';
import { s3Settings } from '../support/s3.ts';
import { largeCode } from '../support/uploads.ts';

async function serve(handler: RequestListener): Promise<string> {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

type Fault = 'reset' | [status: number, code: string];

/** A bucket for one object. `faultOf` is told how many requests of the same kind have come before. */
async function bucket(faultOf: (earlier: number) => Fault | undefined = () => undefined) {
  const requests: IncomingMessage[] = [];
  let stored: Buffer;
  const endpoint = await serve(async (request, response) => {
    const earlier = requests.filter(({ method, url }) => method === request.method && url === request.url);
    requests.push(request);
    const fault = faultOf(earlier.length);
    if (fault === 'reset') return void request.socket.destroy();
    const body = await buffer(request);
    if (fault) return void response.writeHead(fault[0]).end(`<Error><Code>${fault[1]}</Code></Error>`);
    if (request.method === 'PUT') stored = body;
    if (request.url.includes('list-type')) response.end('<ListBucketResult></ListBucketResult>');
    else response.end(request.method === 'GET' ? stored : undefined);
  });
  return { requests, settings: s3Settings(endpoint) };
}

const storeOn = (settings: Record<string, string>, basics = fakeBasics()) =>
  new S3ArchiveStore(basics, s3LocationOf(readConfig(settings)), { id: 'installation' });

describe('a request to S3', () => {
  test.each<[Fault]>([[[503, 'SlowDown']], [[500, 'InternalError']], ['reset']])(
    'of any kind is repeated after %s',
    async (fault) => {
      const { requests, settings } = await bucket((earlier) => (earlier === 0 ? fault : undefined));
      const [store, content] = [storeOn(settings), randomBytes(3_000_000)];
      const key = await put(store, content);
      const [read, listed] = await Promise.all([
        store.open(key).then(buffer),
        idsIn(store),
        store.delete(key),
      ]);
      expect([sha256(read), listed, requests.length]).toEqual([sha256(content), [], 8]);
    },
  );

  test.each([
    [500, 'InternalError', 5],
    [403, 'AccessDenied', 1],
  ])('that keeps getting %i %s is given up after %i', async (status, code, attempts) => {
    const { requests, settings } = await bucket(() => [status, code]);
    await expect(put(storeOn(settings))).rejects.toThrow(`cannot be used: ${code}.`);
    expect(requests).toHaveLength(attempts);
  });
});

describe('without an access key', () => {
  const role = {
    AccessKeyId: 'role-key',
    SecretAccessKey: 'role-secret',
    Expiration: '2100-01-01T00:00:00Z',
  };
  const asJson = JSON.stringify({ ...role, Token: 'role-session' });
  const keyless = { STORAGE_S3_ACCESS_KEY_ID: '', STORAGE_S3_SECRET_ACCESS_KEY: '' };
  const noProfiles = () => ({
    AWS_CONFIG_FILE: join(temporaryDirectory(), 'none'),
    AWS_SHARED_CREDENTIALS_FILE: join(temporaryDirectory(), 'none'),
  });
  const input = { namespace: 'acme', name: 'big', language: 'NODEJS', code: largeCode('') };

  function tokenFile(): string {
    const path = join(temporaryDirectory(), 'token');
    writeFileSync(path, 'pod-token');
    return path;
  }

  const webIdentity = async (handler: RequestListener) => ({
    AWS_ROLE_ARN: 'arn:aws:iam::123456789012:role/archives',
    AWS_WEB_IDENTITY_TOKEN_FILE: tokenFile(),
    AWS_ENDPOINT_URL_STS: await serve(handler),
  });

  const sources: Record<string, () => Promise<Record<string, string>>> = {
    'a web identity': () =>
      webIdentity(async (request, response) => {
        const fields = Object.entries({ ...role, SessionToken: 'role-session' });
        const credentials = fields.map(([name, value]) => `<${name}>${value}</${name}>`).join('');
        const action = 'AssumeRoleWithWebIdentity';
        const result = `<${action}Result><Credentials>${credentials}</Credentials></${action}Result>`;
        response.statusCode = (await text(request)).includes('WebIdentityToken=pod-token') ? 200 : 403;
        response.end(`<${action}Response>${result}</${action}Response>`);
      }),
    "a container's endpoint": async () => ({
      AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE: tokenFile(),
      AWS_CONTAINER_CREDENTIALS_FULL_URI: await serve(({ headers }, response) =>
        response.writeHead(headers.authorization === 'pod-token' ? 200 : 403).end(asJson),
      ),
    }),
    "an instance's role": async () => ({
      AWS_EC2_METADATA_DISABLED: 'false',
      AWS_EC2_METADATA_SERVICE_ENDPOINT: await serve(({ url }, response) =>
        response.end(url.endsWith('/archives') ? asJson : 'archives'),
      ),
    }),
  };

  test.each(Object.keys(sources))('the built server signs with the credentials of %s', async (source) => {
    const { requests, settings } = await bucket();
    const { admin } = await startBuiltServer({
      ...settings,
      ...keyless,
      ...noProfiles(),
      ...(await sources[source]()),
      TENANTRY_WARM_HOSTS: '0',
    });
    await admin.onboard('acme');
    await admin.change(CreateFunctionDocument, input);
    expect(requests.find(({ method }) => method === 'PUT').headers).toMatchObject({
      authorization: expect.stringContaining('Credential=role-key/'),
      'x-amz-security-token': 'role-session',
    });
  });

  /** Gives this process exactly these of the SDK's variables. */
  function useVariables(variables: Record<string, string>): void {
    for (const name in process.env) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
    const all = { ...noProfiles(), AWS_EC2_METADATA_DISABLED: 'true', ...variables };
    for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  }

  test('or any other credentials, the refusal says what is missing', async () => {
    useVariables({});
    const { settings } = await bucket();
    await expect(put(storeOn({ ...settings, ...keyless }))).rejects.toThrow(
      'has no STORAGE_S3_ACCESS_KEY_ID, and got no credentials from an AWS role or profile.',
    );
  });

  test('a source of credentials that stays silent costs a request no more than its deadline', async () => {
    let asked = 0;
    useVariables(await webIdentity(() => asked++));
    const [{ settings }, basics] = [await bucket(), fakeBasics()];
    const outcome = put(storeOn({ ...settings, ...keyless }, basics)).catch(({ message }) => message);
    await expect.poll(() => asked).toBe(1);
    await basics.clock.advance(31_000);
    expect(await outcome).toContain('no answer in time');
  });
});
