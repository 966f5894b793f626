import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../../../test/support/backend.ts';
import { withoutCredentials } from './credentials.ts';
import { registrySettings } from './registry-settings.ts';

const address = 'https://me:hunter2@mirror.test/x?token=hunter2';
const plain = 'https://mirror.test/x';

test.each([
  [address, plain],
  ['https://hunter2@mirror.test', 'https://mirror.test'],
  ['https://me:hunter@2@mirror.test/@scope/', 'https://mirror.test/@scope/'],
  ['https://me:hunter/2@mirror.test', ''],
  ['me:hunter2@proxy.test:3128', 'proxy.test:3128'],
  ['localhost,.test', 'localhost,.test'],
])('%s is given to a build as "%s"', (given, expected) => {
  expect(withoutCredentials(given)).toBe(expected);
});

test.each([
  {
    language: 'nodejs',
    files: {
      '.npmrc': `registry=https://old.test\n@acme:registry = "${address}"\n//mirror.test/:_authToken=hunter2\n_auth=hunter2`,
    },
    variables: { NPM_CONFIG_REGISTRY: address, npm_config__password: 'hunter2' },
    expected: [`registry=${plain}\n@acme:registry=${plain}\n`],
  },
  {
    language: 'python',
    files: {
      '.config/pip/pip.conf': `[global]\nindex-url = ${address}\nextra-index-url =\n  ${address}\n  ${address}\nclient-cert = hunter2`,
    },
    variables: { PIP_TRUSTED_HOST: 'mirror.test', TWINE_PASSWORD: 'hunter2' },
    expected: [
      `PIP_INDEX_URL=${plain}\n`,
      `PIP_EXTRA_INDEX_URL=${plain} ${plain}\n`,
      'PIP_TRUSTED_HOST=mirror.test\n',
    ],
  },
  {
    language: 'ruby',
    files: {
      '.bundle/config': `---\nBUNDLE_MIRROR__HTTPS://GEMS__TEST/: "${address}"\nBUNDLE_MIRROR__TEST: "me:hunter2"\nBUNDLE_GEMS__TEST: "hunter2"`,
      '.gemrc': `:sources:\n- ${address}\n`,
    },
    variables: { GEM_HOST_API_KEY: 'hunter2' },
    expected: [`HTTPS://GEMS__TEST/: "${plain}"`, `__ORG/: "${plain}"`],
  },
  {
    language: 'php',
    files: {
      '.composer/config.json': JSON.stringify({
        repositories: {
          mirror: { type: 'composer', url: address, options: { http: { header: ['hunter2'] } } },
        },
        config: { 'github-oauth': { 'mirror.test': 'hunter2' } },
      }),
    },
    variables: { COMPOSER_AUTH: 'hunter2' },
    expected: [`{"mirror":{"type":"composer","url":"${plain}"}}`],
  },
  {
    language: 'go',
    files: { '.config/go/env': `GOPROXY=${address}|${address},direct\nGOAUTH=hunter2\n` },
    variables: { GOSUMDB: 'off', https_proxy: address },
    expected: [`GOPROXY=${plain}|${plain},direct\n`, 'GOSUMDB=off\n', `https_proxy=${plain}\n`],
  },
] as const)(
  'a $language build gets the addresses, and no credential',
  async ({ language, files, variables, expected }) => {
    const HOME = temporaryDirectory();
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(HOME, name)), { recursive: true });
      writeFileSync(join(HOME, name), text);
    }
    const settings = await registrySettings(language, { HOME, ...variables });
    const given = [...settings.variables, ...settings.files]
      .map(([name, value]) => `${name}=${value}\n`)
      .join('');
    for (const text of expected) expect(given).toContain(text);
    expect(given).not.toContain('hunter2');
  },
);
