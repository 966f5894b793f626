import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, type FieldNode, Kind, parse } from 'graphql';
import { expect, test } from 'vitest';

/** The mutations that no command sends, and why. */
const exceptions = {
  onboardTenants: '`tenant onboard` takes one tenant, and `apply` takes many from a manifest.',
  updateTenantQuota: '`tenant update --quota` does the same through updateTenant.',
};

function read(folder: string, wanted: RegExp): string {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    wanted.test(name),
  );
  return names.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
}

test('each mutation of the API is sent by a command', () => {
  const usedDocuments = new Set(
    read('src/cli', /^(?!api\/generated\/).*(?<!\.test)\.ts$/).match(/\w+Document\b/g),
  );
  const sent = parse(read('src/cli/api/operations', /\.graphql$/))
    .definitions.filter((each) => each.kind === Kind.OPERATION_DEFINITION)
    .filter(({ operation, name }) => operation === 'mutation' && usedDocuments.has(`${name?.value}Document`))
    .flatMap(({ selectionSet }) => selectionSet.selections.map((field) => (field as FieldNode).name.value));
  const schema = buildSchema(readFileSync('schema/schema.graphql', 'utf8'));
  const mutations = Object.keys(schema.getMutationType()?.getFields() ?? {});
  expect(mutations.filter((name) => !sent.includes(name))).toEqual(Object.keys(exceptions));
});
