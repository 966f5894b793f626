import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const mutations = buildSchema(readFileSync('schema/schema.graphql', 'utf8')).getMutationType().getFields();
const named = { namespace: 'acme', name: 'doomed' };
const code = 'module.exports = () => {};';
const entries = [{ key: 'a', value: 'b' }];

beforeAll(async () => {
  await server.admin.onboard('acme');
  await server.admin.deploy({ namespace: 'acme', name: 'target', code });
});

async function run(mutation: string, input: object, selection: string) {
  const { type } = mutations[mutation].args[0];
  const text = `mutation ($input: ${type}) { ${mutation}(input: $input) { ${selection} userErrors { code message } } }`;
  return server.admin.send(text, { input });
}

/** For each deletion: the mutation that makes its object, with its input, the path to the object, and what selects it. */
const deletions = {
  deleteFunction: ['createFunction', { ...named, language: 'NODEJS', code }, 'function'],
  deleteEnvironment: ['createEnvironment', { ...named, language: 'NODEJS' }, 'environment'],
  deleteHttpTrigger: [
    'createHttpTrigger',
    { ...named, route: '/doomed', functions: [{ name: 'target' }] },
    'httpTrigger',
  ],
  deleteTimeTrigger: [
    'createTimeTrigger',
    { ...named, functionName: 'target', cron: '@yearly' },
    'timeTrigger',
  ],
  deleteSecret: ['setSecret', { ...named, entries }, 'secret'],
  deleteConfigMap: ['setConfigMap', { ...named, entries }, 'configMap'],
  deletePlan: ['setPlan', { name: 'doomed' }, 'plan', () => ({ name: 'doomed' })],
  deleteWebhook: [
    'createWebhook',
    { name: 'doomed', url: 'http://127.0.0.1:1/', types: ['job.dead'] },
    'webhook',
    () => ({ name: 'doomed' }),
  ],
  removeDomain: [
    'addDomain',
    { namespace: 'acme', host: 'doomed.example' },
    'domain',
    () => ({ host: 'doomed.example' }),
  ],
  revokeTenantToken: ['createTenantToken', named, 'created.token', (id) => ({ namespace: 'acme', id })],
  revokeAdminToken: ['createAdminToken', { name: 'doomed' }, 'created.token', (id) => ({ id })],
};

test('every mutation that deletes has a deletedId of the type ID, and is tried here', () => {
  const deleting = Object.keys(mutations).filter((name) => /^(delete|remove|revoke)/.test(name));
  expect(deleting.sort()).toEqual(Object.keys(deletions).sort());
  for (const name of deleting)
    expect(String(getNamedType(mutations[name].type).getFields().deletedId?.type), name).toBe('ID');
});

test.each(Object.keys(deletions))(
  '%s gives the id that its object had, and none if it fails',
  async (name) => {
    const [creation, input, path, selector = () => named] = deletions[name];
    const fields = path.split('.');
    const made = await run(
      creation,
      input,
      fields.reduceRight((inner, field) => `${field} { ${inner} }`, 'id'),
    );
    expect(made.userErrors).toEqual([]);
    const { id } = fields.reduce((value, field) => value[field], made);
    expect(await run(name, selector(id), 'deletedId')).toEqual({ deletedId: id, userErrors: [] });
    expect(await run(name, selector(id), 'deletedId')).toMatchObject({
      deletedId: null,
      userErrors: [{ code: 'NOT_FOUND' }],
    });
  },
);
