import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hostConformance } from '../../support/conformance.ts';
import { hostChecks } from '../../support/host-checks.ts';

const command = [process.execPath, resolve('dist/runtimes/nodejs/host.mjs')];

describe('the Node.js host', () => {
  hostConformance({
    language: 'nodejs',
    command,
    broken: { code: '\nmodule.exports = ;', cause: /^SyntaxError: .* \(index\.js:2\)$/ },
  });

  test('the example greets', async () => {
    expect(await hostChecks('nodejs', command).callExample()).toEqual({ hello: 'Ada' });
  });
});
