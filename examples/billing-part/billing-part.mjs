// @ts-check

/**
 * A part that tells a billing system who is a tenant. A tenant is not ACTIVE until the webhook has taken it.
 * Events may repeat, so the receiver should go by `uid`, which a later tenant of the same name does not share.
 *
 * @param {string} webhookUrl
 * @returns {import('tenantry').Subscriber}
 */
export function billingPart(webhookUrl) {
  /**
   * @param {string} event
   * @param {import('tenantry').Tenant} tenant
   * @param {AbortSignal} signal
   */
  async function post(event, { name, uid }, signal) {
    const response = await fetch(webhookUrl, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ event, name, uid }),
      signal,
    });
    await response.body?.cancel();
    // Tenantry shows the message on the tenant, and tries again.
    if (!response.ok) throw new Error(`The billing webhook answered ${response.status}.`);
  }

  return {
    name: 'billing',
    // Nobody is billed for a namespace that could not be set up.
    after: ['provisioner'],
    add: (tenant, signal) => post(tenant.suspended ? 'suspended' : 'active', tenant, signal),
    // A webhook cannot be asked what it holds, so there is no drift to look for.
    async resync() {},
    remove: (tenant, signal) => post('removed', tenant, signal),
  };
}
