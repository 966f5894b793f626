import { expect, test } from 'vitest';
import { LintCodeDocument } from '../generated/operations.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_DEMO_AUTH: 'true', TENANTRY_MAX_CODE_BYTES: '2000' } });

test('a tenant gets syntax errors with their places', async () => {
  const report = await server.admin
    .as('ann-lee')
    .send(LintCodeDocument, { language: 'NODEJS', code: 'a;\nb +;' });
  const problems = [{ message: 'Unexpected token', line: 2, column: 4 }];
  expect(report).toEqual({
    ok: false,
    results: [{ file: 'index.js', ok: false, output: 'index.js:2:4: Unexpected token', problems }],
  });
});

test('an entrypoint gets a result of its own', async () => {
  const input = { language: 'RUBY', code: 'def run = 1', entrypoint: 'run' } as const;
  expect(await server.admin.send(LintCodeDocument, input)).toEqual({
    ok: true,
    results: [
      { file: 'handler.rb', ok: true, output: null, problems: [] },
      { file: 'run', ok: true, output: 'Found the function "run" in handler.rb.', problems: [] },
    ],
  });
});

test.each([
  ['UNAUTHENTICATED', undefined, 'NODEJS', '1'],
  ['UNSUPPORTED', 'ann-lee', 'GO', 'package main'],
  ['TOO_LARGE', 'ann-lee', 'NODEJS', 'é'.repeat(1001)],
] as const)('a lint can be %s', async (expected, token, language, code) => {
  const { errors } = await server.admin.as(token).raw(LintCodeDocument, { language, code });
  expect(errors?.map((error) => error.extensions.code)).toEqual([expected]);
});
