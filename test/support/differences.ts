// Manifests at the API, with no command line: ask for the difference, and send its steps.
import { expect } from 'vitest';
import { sha256 } from '../../src/lib/hash.ts';
import * as op from '../generated/operations.ts';
import type { Api } from './api.ts';

type Options = Omit<op.ManifestDifferenceQueryVariables, 'manifest'>;
type Difference = op.ManifestDifferenceQuery['manifestDifference'];

const valuesByDigest = new Map<string, string>();

/** A secret's value as a manifest tells of it. */
export function digestOf(value: string) {
  valuesByDigest.set(sha256(value), value);
  return { sha256: sha256(value), bytes: Buffer.byteLength(value) };
}

export const differenceOf = (api: Api, manifest: unknown, options: Options = {}): Promise<Difference> =>
  api.send(op.ManifestDifferenceDocument, { manifest, ...options });

/** Each step in a few words, such as `CREATE SECRET db`. */
export const stepsIn = ({ steps }: Difference): string[] =>
  steps.map(({ action, kind, name }) => `${action} ${kind} ${name}`);

/** Each problem as its code and its place, such as `NOT_FOUND tenants.acme.plan`. */
export const problemsIn = ({ problems }: Difference): string[] =>
  problems.map(({ code, path }) => `${code} ${path.join('.')}`);

export async function tenantsOf(api: Api, name: string): Promise<string[]> {
  return (await api.send(op.ManifestTenantsDocument, { name })).nodes.map((tenant) => tenant.name);
}

/** Sends the steps in order, and expects none to be left then. Resolves to those that it has sent. */
export async function match(api: Api, manifest, options: Options = {}): Promise<string[]> {
  const difference = await differenceOf(api, manifest, options);
  expect(difference.problems).toEqual([]);
  for (const { mutation, input, tenant, name, neededKeys } of difference.steps) {
    const whole = { ...input, ...(/^(onboard|retire)Tenant$/.test(mutation) && { wait: true }) };
    for (const key of neededKeys)
      whole.entries.push({
        key,
        value: valuesByDigest.get(manifest.tenants[tenant].secrets[name][key].sha256),
      });
    const type = `${mutation[0].toUpperCase()}${mutation.slice(1)}Input`;
    await api.change(
      `mutation($input: ${type}!) { ${mutation}(input: $input) { userErrors { message } } }`,
      whole,
    );
  }
  if (difference.steps.some(({ compareAgain }) => compareAgain))
    return [...stepsIn(difference), ...(await match(api, manifest, options))];
  expect(await differenceOf(api, manifest, options)).toMatchObject({ steps: [], problems: [] });
  return stepsIn(difference);
}
