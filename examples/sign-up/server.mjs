// @ts-check
// A platform's sign-up service. README.md says how to run it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook, WebhookVerificationError } from 'standardwebhooks';
import { billingStep, webhook } from './from-tenantry.mjs';
import { placeOrder, withdrawUnplacedOrders } from './orders.mjs';
import { plans } from './plans.mjs';
import { streamProgress } from './progress.mjs';
import { customerWithId, save, store } from './store.mjs';
import { mutate, Refusal } from './tenantry.mjs';

/** @typedef {import('./from-tenantry.mjs').Answer} Answer */

const port = Number(process.env.PORT ?? 7000);
const stepSecret = process.env.TENANTRY_STEP_SECRET_BILLING;
if (!stepSecret) throw new Error('Set TENANTRY_STEP_SECRET_BILLING to the value that Tenantry has.');
const maxBodyBytes = 65_536;

for (const { name, terms } of plans) await mutate('setPlan', { name, ...terms });
if (!store.webhookSecret) {
  const input = { name: 'sign-up', url: `http://127.0.0.1:${port}/webhook`, types: ['tenant.active'] };
  const { secret } = await mutate('createWebhook', input, 'secret').catch((error) => {
    if (!(error instanceof Refusal && error.code === 'ALREADY_EXISTS')) throw error;
    // An earlier run has made it, and ended before it had stored the secret.
    return mutate('rotateWebhookSecret', { name: input.name, overlapSeconds: 0 }, 'secret');
  });
  store.webhookSecret = secret;
  save();
}
await withdrawUnplacedOrders();
const signedBy = { step: new Webhook(stepSecret), webhook: new Webhook(String(store.webhookSecret)) };

/**
 * @param {import('node:http').IncomingMessage} request
 * @param {import('./store.mjs').Customer | undefined} customer
 * @returns {Promise<Answer>}
 */
async function answerPost(request, customer) {
  if (request.headers['transfer-encoding']) return { status: 411 };
  if (Number(request.headers['content-length']) > maxBodyBytes) return { status: 413 };
  const body = await buffer(request);
  const headers = /** @type {Record<string, string>} */ (request.headers);
  if (request.url === '/orders') {
    const id = await placeOrder(new URLSearchParams(body.toString()));
    return { status: 201, body: { order: `http://127.0.0.1:${port}/orders/${id}` } };
  }
  if (request.url === '/billing-step')
    return billingStep(
      /** @type {import('./from-tenantry.mjs').StepRequest} */ (signedBy.step.verify(body, headers)),
    );
  if (request.url === '/webhook')
    return webhook(
      /** @type {import('./from-tenantry.mjs').WebhookEvent} */ (signedBy.webhook.verify(body, headers)),
    );
  if (!customer) return { status: 404 };
  customer.confirmed = true;
  save();
  return { status: 204 };
}

/**
 * @param {Error} error
 * @returns {Answer}
 */
function answerError(error) {
  if (error instanceof Refusal) return { status: 422, body: { message: error.message } };
  if (error instanceof WebhookVerificationError) return { status: 401 };
  console.error(error);
  return { status: 500 };
}

const server = createServer(async (request, response) => {
  const customer = customerWithId(/^\/orders\/(.+)$/.exec(request.url ?? '')?.[1]);
  if (request.method === 'GET' && customer) return streamProgress(customer.tenant, response);
  const { status, headers, body } =
    request.method === 'POST' ? await answerPost(request, customer).catch(answerError) : { status: 404 };
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
});
await once(server.listen(port, '127.0.0.1'), 'listening');
console.log(`Taking orders at http://127.0.0.1:${port}/orders`);
