// @ts-check
// A platform's sign-up service. README.md says how to run it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook, WebhookVerificationError } from 'standardwebhooks';
import { billingStep, webhook } from './from-tenantry.mjs';
import { planNamed, plans } from './plans.mjs';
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
  store.webhookSecret = (await mutate('createWebhook', input, 'secret')).secret;
  save();
}
const signedBy = { step: new Webhook(stepSecret), webhook: new Webhook(String(store.webhookSecret)) };

/**
 * @param {URLSearchParams} form
 * @returns {Promise<Answer>}
 */
async function signUp(form) {
  const [tenant, plan] = [form.get('name') ?? '', planNamed(form.get('plan'))];
  if (!plan) throw new Refusal(`Choose a plan: ${plans.map(({ name }) => name).join(' or ')}.`);
  // It is stored first, because the billing step can be asked before the onboarding returns.
  const customer = { id: randomUUID(), tenant, confirmed: false };
  store.customers.push(customer);
  save();
  try {
    await mutate('onboardTenant', {
      name: tenant,
      // Without this, a name that a customer has or had would give the new one all that it holds.
      expect: 'NEW',
      displayName: form.get('company'),
      plan: plan.name,
      metadata: { customerId: customer.id },
    });
  } catch (error) {
    if (error instanceof Refusal) store.customers = store.customers.filter((other) => other !== customer);
    save();
    throw error;
  }
  return { status: 201, body: { order: `http://127.0.0.1:${port}/orders/${customer.id}` } };
}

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
  if (request.url === '/orders') return signUp(new URLSearchParams(body.toString()));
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
