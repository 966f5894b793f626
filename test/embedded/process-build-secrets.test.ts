import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { BuildSecret } from '../../src/workloads/build-secret.ts';
import { registrySettings } from '../../src/workloads/processes/registry-settings.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { suiteNeeding } from '../support/needs.ts';
import { published, startRegistry } from '../support/npm-registry.ts';
import { bubblewrap, startWorkloads } from '../support/process-workloads.ts';
import { zip } from '../support/zip.ts';

const secretOf = (variables: Record<string, string>, files: Record<string, string> = {}): BuildSecret => ({
  name: 'registry',
  version: '1',
  variables: Object.entries(variables),
  files: Object.entries(files).map(([key, text]) => ({ key, path: key, text })),
  unused: [],
});

test("the machine's settings give way to the same ones in a secret, in whichever form", async () => {
  const machine = {
    HOME: temporaryDirectory(),
    PIP_INDEX_URL: 'https://mirror.test',
    PIP_TRUSTED_HOST: 'mirror.test',
    https_proxy: 'http://proxy.test',
    BUNDLE_MIRROR__ALL: 'https://mirror.test',
  };
  const secret = secretOf(
    { HTTPS_PROXY: 'http://own.test', BUNDLE_MIRROR__ALL: 'https://own.test' },
    { 'pip.conf': '[global]\nindex-url = https://own.test\n' },
  );
  expect((await registrySettings('python', machine, secret)).variables).toEqual([
    ['PIP_TRUSTED_HOST', 'mirror.test'],
  ]);
  expect(JSON.stringify((await registrySettings('ruby', machine, secret)).files)).not.toContain(
    'MIRROR__ALL',
  );
});

const needs = { ...bubblewrap, slirp4netns: ['slirp4netns', '--version'], nftables: ['nft', '--version'] };

suiteNeeding('a build secret in the sandbox', needs, () => {
  test("its variables are set only after the sandbox's own programs have started", async () => {
    const { build } = await (await startWorkloads()).tenant();
    const script =
      'echo "$LATE, $(grep -c LATE= /proc/1/environ), $(grep -c SRC_PKG= /proc/1/environ)" > "$DEPLOY_PKG"';
    const given = { buildcmd: 'sh make.sh', secret: secretOf({ LATE: 'set' }) };
    expect(String(await build(zip({ 'make.sh': script }), given).result)).toBe('set, 0, 1\n');
  });

  test('its registry is reached only if the operator has opened the address', async () => {
    const registry = await startRegistry([published({ name: 'ms', version: '2.0.0' })]);
    onTestFinished(registry.close);
    const secret = secretOf({ NPM_CONFIG_FETCH_RETRIES: '0' }, { '.npmrc': `registry=${registry.url}` });
    const source = zip({ 'package.json': '{ "dependencies": { "ms": "2" } }' });
    const HOME = temporaryDirectory();
    for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('HOME', HOME);
    const { build } = await (await startWorkloads({ TENANTRY_EGRESS_ALLOW: '' })).tenant();

    const closed = build(source, { secret });
    await expect(closed.result).rejects.toThrow('exited with code 1');
    expect([closed.log.includes('ECONNREFUSED'), registry.requests]).toEqual([true, []]);

    // The machine's mirror opens the port. It has no packages, so only the secret's address can be what works.
    writeFileSync(join(HOME, '.npmrc'), `registry=${registry.url}empty/\n`);
    await build(source, { secret }).result;
    expect(registry.requests).toContain('200 /npm/ms/-/ms-2.0.0.tgz');
  });
});
