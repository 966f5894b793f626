import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { onTestFinished } from 'vitest';

export const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

/** A body that is no text or bytes is sent as JSON. With no answer, the request is left waiting. */
export type StepAnswer = { status: number; body?: unknown; headers?: Record<string, string> } | undefined;

/** The endpoint of an onboarding step. It keeps the requests that the library verifies, and refuses others. */
export async function startStep() {
  const server = createServer(async (request, response) => {
    const received = await buffer(request)
      .then((body) => new Webhook(step.secret).verify(body, request.headers))
      .catch(() => undefined);
    if (!received) return void response.writeHead(401).end();
    step.requests.push({ ...received, path: request.url, id: request.headers['webhook-id'] });
    const { status, body, headers } = step.answer(received) ?? {};
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    if (status) response.writeHead(status, headers).end(isRaw ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const step = {
    url: `http://127.0.0.1:${server.address().port}`,
    secret: newSecret(),
    requests: [],
    answer: (_request): StepAnswer => ({ status: 204 }),
    close,
    /** What it has been sent about one tenant, such as `add` or `remove purged`. */
    heard: (name: string): string[] =>
      step.requests
        .filter(({ tenant }) => tenant.name === name)
        .map(({ type, tenant }) => type.replace('step.', '') + (tenant.purged ? ' purged' : '')),
    /** The settings that declare it as `billing`. */
    settings: (more = {}) => ({
      TENANTRY_STEPS: JSON.stringify([{ name: 'billing', url: step.url, ...more }]),
      TENANTRY_STEP_SECRET_BILLING: step.secret,
    }),
  };
  return step;
}
