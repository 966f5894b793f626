// @ts-check
// What the platform sells. Tenantry holds each plan's terms, and the prices stay here.

export const plans = [
  {
    name: 'starter',
    terms: { quota: [{ resource: 'functions', limit: '5' }], limits: { callsPerMonth: 100_000 } },
    cents: { month: 500, call: 0.002 },
  },
  {
    name: 'pro',
    terms: { quota: [{ resource: 'functions', limit: '100' }], limits: { requestsPerSecond: 500 } },
    cents: { month: 4900, call: 0.001 },
  },
];

/** @param {string | null} name */
export const planNamed = (name) => plans.find((plan) => plan.name === name);
