// @ts-check
// Requests to Tenantry's API, as an admin.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const url = process.env.TENANTRY_URL ?? 'http://127.0.0.1:4000';
const tokenFile = '.tenantry/admin-token';
const retryMs = 500;

const isReady = () =>
  fetch(`${url}/readyz`).then(
    ({ ok }) => ok,
    () => false,
  );

async function untilReady() {
  if (await isReady()) return;
  console.log(`Waiting for Tenantry at ${url}`);
  while (!(await isReady())) await sleep(retryMs);
}

// Tenantry writes its token when it first starts.
await untilReady();
if (!process.env.TENANTRY_TOKEN && !existsSync(tokenFile))
  throw new Error(`Set TENANTRY_TOKEN, or run this in the folder that has ${tokenFile}.`);

export const apiUrl = `${url}/graphql`;
export const authorization = `Bearer ${process.env.TENANTRY_TOKEN ?? readFileSync(tokenFile, 'utf8').trim()}`;

/** Something that the customer asked for and cannot have. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} [code] Tenantry's, if the refusal is.
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/**
 * While Tenantry is away, this waits and asks again. So a mutation may find that it has been carried out already.
 *
 * @template Result
 * @param {string} query An operation with one root field, whose value this returns.
 * @param {object} variables
 * @returns {Promise<Result>}
 */
export async function send(query, variables) {
  /** @typedef {{ message: string, code?: string, extensions?: { code?: string } }[]} Problems */
  /** @typedef {{ data: Record<string, Result & { userErrors?: Problems }>, errors?: Problems }} Body */
  for (; ; await sleep(retryMs).then(untilReady)) {
    const body = await fetch(apiUrl, {
      method: 'POST',
      headers: { authorization, 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
    })
      .then((response) =>
        response.status === 503 ? undefined : /** @type {Promise<Body>} */ (response.json()),
      )
      .catch(() => undefined);
    if (!body || body.errors?.[0].extensions?.code === 'UNAVAILABLE') continue;
    if (body.errors) throw new Error(body.errors[0].message);
    const [result] = Object.values(body.data);
    if (result?.userErrors?.length)
      throw new Refusal(result.userErrors[0].message, result.userErrors[0].code);
    return result;
  }
}

/**
 * @template Payload
 * @param {string} name
 * @param {object} input
 * @returns {Promise<Payload>}
 */
export function mutate(name, input, fields = '') {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
  return send(
    `mutation ($input: ${type}) { ${name}(input: $input) { ${fields} userErrors { code message } } }`,
    {
      input,
    },
  );
}
