// @ts-check
// Prints a month's invoice for each customer, at the prices of the plan that it has now.
//
//   node examples/sign-up/invoice.mjs [2030-01]
import { planNamed } from './plans.mjs';
import { store } from './store.mjs';
import { send } from './tenantry.mjs';

const month = process.argv[2] ?? new Date().toISOString().slice(0, 7);
if (!/^\d{4}-(0[1-9]|1[0-2])$/.test(month)) throw new Error('Give the month as in 2030-01.');
const from = new Date(`${month}-01T00:00:00Z`);
const to = new Date(Date.UTC(from.getUTCFullYear(), from.getUTCMonth() + 1));

const query = `query ($from: DateTime!, $to: DateTime!, $tenant: String) {
  usageReport(from: $from, to: $to, tenant: $tenant, first: 1000) { nodes { tenancy calls } }
}`;

/**
 * @param {string} item
 * @param {number} cents
 */
const printLine = (item, cents) =>
  console.log(`  ${item.padEnd(24)}${(cents / 100).toFixed(2).padStart(10)}`);

for (const { tenant, account, liveSince } of store.customers) {
  const plan = account && planNamed(account.plan);
  if (!plan || !liveSince || new Date(liveSince) >= to) continue;
  /** @type {{ nodes: { tenancy: string, calls: number }[] }} */
  const { nodes } = await send(query, { from, to, tenant });
  // An earlier customer of the same name has another tenancy.
  const calls = nodes.find(({ tenancy }) => tenancy === account.tenancy)?.calls ?? 0;
  const forCalls = Math.ceil(calls * plan.cents.call);

  console.log(`Invoice for ${JSON.stringify(account.company)}, ${month}`);
  printLine(`Plan ${plan.name}`, plan.cents.month);
  printLine(calls === 1 ? '1 call' : `${calls} calls`, forCalls);
  printLine('Total', plan.cents.month + forCalls);
}
