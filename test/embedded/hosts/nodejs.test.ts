import { resolve } from 'node:path';
import { describe } from 'vitest';
import { hostConformance } from '../../support/conformance.ts';

describe('the Node.js host', () => {
  hostConformance({
    language: 'nodejs',
    command: [process.execPath, resolve('dist/runtimes/nodejs/host.mjs')],
    broken: { code: '\nmodule.exports = ;', cause: /^SyntaxError: .* \(deployarchive:2\)$/ },
  });
});
