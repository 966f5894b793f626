// @ts-check
// The two things that Tenantry sends. Either can come more than once, so both are safe to repeat.
import { planNamed } from './plans.mjs';
import { customerWithId, save } from './store.mjs';

/**
 * @typedef {object} Tenant
 * @property {string} name
 * @property {string} tenancy
 * @property {string | null} displayName
 * @property {string | null} plan
 * @property {{ customerId?: string } | null} metadata
 *
 * @typedef {{ type: string, tenant: Tenant }} StepRequest
 * @typedef {{ type: string, timestamp: string, data: { tenant: Tenant } }} WebhookEvent
 * @typedef {{ status: number, body?: object, headers?: Record<string, string> }} Answer
 */

/**
 * A customer's tenant becomes ACTIVE only once this has opened its account.
 *
 * @param {StepRequest} request
 * @returns {Answer}
 */
export function billingStep({ type, tenant }) {
  const customer = customerWithId(tenant.metadata?.customerId);
  // Other tenants are not billed here, and a retired customer's account stays for its last invoice.
  if (!customer || type === 'step.remove') return { status: 204 };
  if (type === 'step.resync') return { status: customer.account ? 204 : 404 };

  const plan = planNamed(tenant.plan);
  if (!plan) return { status: 422, body: { message: 'This plan has no price.' } };
  if (!customer.confirmed) {
    const message = 'Waiting for the order to be confirmed.';
    return { status: 202, body: { message }, headers: { 'retry-after': '1' } };
  }
  customer.account = { tenancy: tenant.tenancy, company: tenant.displayName ?? tenant.name, plan: plan.name };
  save();
  return { status: 204 };
}

/**
 * It comes even if this service was down when the tenant went live.
 *
 * @param {WebhookEvent} event
 * @returns {Answer}
 */
export function webhook({ type, timestamp, data }) {
  const customer = type === 'tenant.active' && customerWithId(data.tenant.metadata?.customerId);
  if (customer && !customer.liveSince) {
    customer.liveSince = timestamp;
    save();
    console.log(`Welcome, ${customer.tenant}.`);
  }
  return { status: 204 };
}
