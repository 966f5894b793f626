// @ts-check
// An order is a customer here and a tenant in Tenantry. A restart of either program must not leave just one of them.
import { randomUUID } from 'node:crypto';
import { planNamed, plans } from './plans.mjs';
import { save, store } from './store.mjs';
import { mutate, Refusal, send } from './tenantry.mjs';

/** @typedef {import('./store.mjs').Customer} Customer */

/**
 * @param {URLSearchParams} form
 * @returns {Promise<string>} The customer's id.
 */
export async function placeOrder(form) {
  const [tenant, plan] = [form.get('name') ?? '', planNamed(form.get('plan'))];
  if (!plan) throw new Refusal(`Choose a plan: ${plans.map(({ name }) => name).join(' or ')}.`);
  // It is stored first, because the billing step can be asked before the onboarding returns.
  const customer = { id: randomUUID(), tenant, placed: false, confirmed: false };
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
    if (!(error instanceof Refusal)) throw error;
    // If Tenantry stopped before it could answer, the name may be taken by this very order.
    if (error.code === 'INVALID' || !(await hasTenant(customer))) {
      forget(customer);
      throw error;
    }
  }
  customer.placed = true;
  save();
  return customer.id;
}

/** Frees the names of orders that this service never answered, so that their visitors can order again. */
export async function withdrawUnplacedOrders() {
  for (const customer of store.customers.filter(({ placed }) => !placed)) {
    if (await hasTenant(customer)) await mutate('retireTenant', { name: customer.tenant, mode: 'PURGE' });
    forget(customer);
  }
}

/** @param {Customer} customer */
async function hasTenant({ id, tenant }) {
  const query = 'query ($tenant: String!) { namespace(name: $tenant) { metadata } }';
  /** @type {{ metadata: { customerId?: string } | null } | null} */
  const found = await send(query, { tenant });
  return found?.metadata?.customerId === id;
}

/** @param {Customer} customer */
function forget(customer) {
  store.customers = store.customers.filter((other) => other !== customer);
  save();
}
