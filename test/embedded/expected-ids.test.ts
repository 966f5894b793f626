import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const mutations = buildSchema(readFileSync('schema/schema.graphql', 'utf8')).getMutationType().getFields();
const named = { namespace: 'acme', name: 'twin' };
const code = 'module.exports = () => {};';
const entries = [{ key: 'a', value: 'b' }];

beforeAll(async () => {
  await server.admin.onboard('acme');
  await server.admin.deploy({ namespace: 'acme', name: 'target', code });
});

async function run(mutation: string, input: object, selection = '') {
  const { type } = mutations[mutation].args[0];
  const text = `mutation ($input: ${type}) { ${mutation}(input: $input) { ${selection} userErrors { code field } } }`;
  return server.admin.send(text, { input: { ...named, ...input } });
}

/** For each kind: the mutation that makes one, with its input, and those that change it. The last deletes it. */
const kinds = {
  function: [
    'createFunction',
    { language: 'NODEJS', code },
    {
      updateFunction: { code: `${code} // 2`, timeoutSeconds: 5 },
      rollbackFunction: {},
      promoteCanary: {},
      abortCanary: {},
      deleteFunction: {},
    },
  ],
  environment: [
    'createEnvironment',
    { language: 'NODEJS' },
    { updateEnvironment: { poolSize: 2 }, deleteEnvironment: {} },
  ],
  httpTrigger: [
    'createHttpTrigger',
    { functions: [{ name: 'target' }] },
    { updateHttpTrigger: { public: true, functions: [{ name: 'target' }] }, deleteHttpTrigger: {} },
  ],
  timeTrigger: [
    'createTimeTrigger',
    { functionName: 'target', cron: '@yearly' },
    { updateTimeTrigger: { functionName: 'target', cron: '@monthly' }, deleteTimeTrigger: {} },
  ],
  secret: ['setSecret', { entries }, { setSecret: { entries }, deleteSecret: {} }],
  configMap: ['setConfigMap', { entries }, { setConfigMap: { entries }, deleteConfigMap: {} }],
} as const;

test('every mutation that takes an expectedId is tried here', () => {
  const guarded = Object.values(mutations).filter(
    ({ args }) => getNamedType(args[0].type).getFields().expectedId,
  );
  const tried = Object.values(kinds).flatMap(([, , changes]) => Object.keys(changes));
  expect(guarded.map(({ name }) => name).sort()).toEqual(tried.sort());
});

test.each(Object.entries(kinds))(
  'expectedId keeps changes to a deleted %s from its namesake',
  async (field, [creation, input, changesByMutation]) => {
    const changes = Object.entries(changesByMutation);
    const [[update, updateInput], [deletion]] = [changes[0], changes.at(-1)];
    const create = async () => (await run(creation, input, `${field} { id }`))[field].id;
    const old = await create();
    await run(deletion, {});
    expect((await run(update, { ...updateInput, expectedId: old })).userErrors).toMatchObject([
      { code: 'NOT_FOUND' },
    ]);

    const id = await create();
    for (const [mutation, change] of changes)
      expect((await run(mutation, { ...change, expectedId: old })).userErrors, mutation).toEqual([
        { code: 'CONFLICT', field: ['input', 'expectedId'] },
      ]);
    expect((await run(update, { ...updateInput, expectedId: id })).userErrors).toEqual([]);
    expect((await run(deletion, { expectedId: id }, 'deletedId')).deletedId).toBe(id);
  },
);
