// @ts-check
// Requests to Tenantry's API, as an admin.
import { readFileSync } from 'node:fs';

export const apiUrl = `${process.env.TENANTRY_URL ?? 'http://127.0.0.1:4000'}/graphql`;
export const authorization = `Bearer ${process.env.TENANTRY_TOKEN ?? readFileSync('.tenantry/admin-token', 'utf8').trim()}`;

/** Something that the customer asked for and cannot have. */
export class Refusal extends Error {}

/**
 * @template Result
 * @param {string} query An operation with one root field, whose value this returns.
 * @param {object} variables
 * @returns {Promise<Result>}
 */
export async function send(query, variables) {
  const response = await fetch(apiUrl, {
    method: 'POST',
    headers: { authorization, 'content-type': 'application/json' },
    body: JSON.stringify({ query, variables }),
  });
  /** @typedef {{ message: string }[]} Problems */
  const { data, errors } =
    /** @type {{ data: Record<string, Result & { userErrors?: Problems }>, errors?: Problems }} */ (
      await response.json()
    );
  if (errors) throw new Error(errors[0].message);
  const [result] = Object.values(data);
  if (result.userErrors?.length) throw new Refusal(result.userErrors[0].message);
  return result;
}

/**
 * @template Payload
 * @param {string} name
 * @param {object} input
 * @returns {Promise<Payload>}
 */
export function mutate(name, input, fields = '') {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
  return send(`mutation ($input: ${type}) { ${name}(input: $input) { ${fields} userErrors { message } } }`, {
    input,
  });
}
