// @ts-check
// The platform's own records. A file stands in for its database.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/**
 * @typedef {object} Customer
 * @property {string} id It is also what lets a customer follow and confirm the order.
 * @property {string} tenant
 * @property {boolean} placed Whether its tenant exists, so that the visitor could be given the id.
 * @property {boolean} confirmed
 * @property {{ tenancy: string, company: string, plan: string }} [account] The billing step opens it.
 * @property {string} [liveSince] The webhook sets it.
 */

const file = process.env.SIGN_UP_FILE ?? 'sign-up.json';

/** @type {{ webhookSecret?: string, customers: Customer[] }} */
export const store = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { customers: [] };

export function save() {
  writeFileSync(`${file}.new`, JSON.stringify(store, null, 2), { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

/** @param {string | undefined} id */
export const customerWithId = (id) => store.customers.find((customer) => customer.id === id);
