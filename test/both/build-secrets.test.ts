import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageMarks } from '../../src/cluster/annotations.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { built, builtBy, zipped } from '../support/builds.ts';
import { environment, pkg, RawTenant } from '../support/fission.ts';
import { startGate } from '../support/gate.ts';
import { images } from '../support/images.ts';
import { languageImageSettings, loadLanguageImage } from '../support/language-images.ts';
import { suiteNeeding } from '../support/needs.ts';
import { published, startRegistry } from '../support/npm-registry.ts';
import { sharedServer } from '../support/server.ts';

const token = 'tok/5f1c9a7e+3b2d4c68';
const registry = await startRegistry([published({ name: 'ms', version: '2.0.0' })], token);
afterAll(registry.close);

// On pods the operator's registry is a variable, which npm would prefer to the secret's file.
const server = sharedServer({
  settings: {
    ...languageImageSettings,
    TENANTRY_BUILD_VARIABLES: `NPM_CONFIG_REGISTRY=${registry.url}empty/`,
  },
});
const namespace = uniqueName('secrets');

const setSecret = (name: string, values: Record<string, string>, where = namespace) =>
  server.admin.change(op.SetSecretDocument, {
    namespace: where,
    name,
    entries: Object.entries(values).map(([key, value]) => ({ key, value })),
  });

/** The log of a source package that is written as kubectl would write it. */
async function logOfRaw(tenant: RawTenant, name: string, buildSecret: string): Promise<string> {
  const { metadata, spec, status: _status, ...rest } = pkg(tenant.name, name, 'from source');
  await tenant.create({
    ...rest,
    metadata: { ...metadata, annotations: packageMarks.write({ buildSecret }) },
    spec: { environment: spec.environment, source: spec.deployment },
  });
  const build = () => server.admin.send(op.PackageBuildDocument, { namespace: tenant.name, name });
  await expect.poll(async () => (await build()).buildStatus, { timeout: 90_000 }).toMatch(/SUCCEEDED|FAILED/);
  return (await build()).buildLog;
}

suiteNeeding('build secrets', { npm: ['npm', '--version'] }, () => {
  beforeAll(() => Promise.all([loadLanguageImage('nodejs'), server.admin.onboard(namespace)]));

  test('a secret opens a private registry to the build, and reaches neither its log, its pod nor its function', async () => {
    const [gate, odd] = [await startGate(), `it's "$(odd)"\n\\`];
    await setSecret('registry', {
      '.npmrc': `registry=${registry.url}\n${registry.login}=${token}\n`,
      'pip.conf': '[global]\ntimeout = 9\n',
      ODD: odd,
      REGISTRY_USER: 'deploy-bot',
      'notes.txt': '',
    });
    const script = `const fs = require('fs'), { ODD, HOME, TENANTRY_STYLE, REGISTRY_USER } = process.env;
      const pip = fs.readFileSync(HOME + '/.config/pip/pip.conf', 'utf8');
      fs.mkdirSync('dist');
      const handler = 'module.exports = () => ({ status: 200, body: [require("ms"), process.env.ODD ?? "unset", ...SEEN] })';
      fs.writeFileSync('dist/index.js', handler.replace('SEEN', () => JSON.stringify([TENANTRY_STYLE, ODD, pip, REGISTRY_USER])));
      const token = fs.readFileSync(HOME + '/.npmrc', 'utf8').match(/_authToken=(.*)/)[1];
      console.log('plain', token, 'url', 'https://u:' + encodeURIComponent(token) + '@h', 'basic', btoa('us:' + token));
      process.stdout.write('split ' + token.slice(0, 9));
      fetch('${gate.url}').then(() => console.error(token.slice(9), 'end'));`;
    const manifest = {
      dependencies: { ms: '2' },
      scripts: { build: 'node tools/build.js' },
    };
    const code = zipped({
      'package.json': JSON.stringify(manifest),
      'tools/build.js': script,
      'index.js': "module.exports = require('./dist');",
    });
    const { url } = await server.admin.deploy({
      namespace,
      name: 'private',
      buildSecret: 'registry',
      ...code,
    });

    const log = server.admin.subscribe(op.BuildLogDocument, { namespace, name: 'private-pkg' });
    const live = () => log.events.map((event) => event.text).join('');
    await expect.poll(live, { timeout: 90_000 }).toContain('plain');
    await gate.holding(1);
    if (onKubernetes) {
      const { items } = await server.cluster.list(kinds.pod, { namespace, labels: { owner: 'buildermgr' } });
      expect(items).toHaveLength(1);
      expect(JSON.stringify(items)).not.toMatch(/5f1c9a7e|deploy-bot/);
    }
    gate.open();
    expect(await built(server.admin, namespace, 'private')).toMatchObject({ status: 'READY' });
    await expect.poll(() => log.ended).toBe(true);
    expect(live()).toContain('plain *** url https://u:***@h basic dXM6***\nsplit *** end\n');
    expect(live()).toContain('The build secret\'s key "notes.txt" is not used');
    expect(
      (await server.admin.send(op.PackageBuildDocument, { namespace, name: 'private-pkg' })).buildLog,
    ).toBe(live());

    const seen = ['2.0.0', 'unset', 'fission', odd, '[global]\ntimeout = 9\n', 'deploy-bot'];
    expect(JSON.parse((await call(url)).body)).toEqual(seen);
  });

  test('a result that holds a credential is not kept', async () => {
    await setSecret('leaked', { NPM_TOKEN: token });
    // It lies across two of the pieces that a file is read in.
    const script = `console.log('style', process.env.TENANTRY_STYLE);
      require('fs').writeFileSync('settings.txt', ' '.repeat(2 ** 18 - 5) + process.env.NPM_TOKEN);`;
    const code = builtBy(script, answering('1'));
    await server.admin.deploy({ namespace, name: 'leaky', style: 'LAMBDA', buildSecret: 'leaked', ...code });
    const { status, statusMessage } = await built(server.admin, namespace, 'leaky');
    expect(statusMessage).toContain(
      '"settings.txt" holds a credential from the build secret\'s key "NPM_TOKEN"',
    );
    expect(statusMessage).toContain('style lambda');
    expect(status).toBe('FAILED');
    expect(
      (await server.cluster.get(kinds.package, { namespace, name: 'leaky-pkg' })).spec.deployment?.url,
    ).toBeFalsy();
  });

  test('a secret that is missing or unusable is refused at once, and one that is needed cannot be deleted', async () => {
    const input = { namespace, name: 'plain', code: answering('1') };
    const refusals = (buildSecret: string) =>
      server.admin.refusals(op.CreateFunctionDocument, { ...input, language: 'NODEJS', buildSecret });
    expect(await refusals('absent')).toMatchObject([
      { code: 'NOT_FOUND', message: 'The build secret "absent" does not exist.' },
    ]);
    await setSecret('meddling', { DEPLOY_PKG: '/tmp' });
    expect(await refusals('meddling')).toMatchObject([
      { code: 'INVALID', message: expect.stringContaining('"DEPLOY_PKG"') },
    ]);

    await setSecret('needed', { NPM_TOKEN: token });
    await server.admin.deploy({ ...input, buildSecret: 'needed' });
    const deletion = () => server.admin.refusals(op.DeleteSecretDocument, { namespace, name: 'needed' });
    expect(await deletion()).toMatchObject([{ message: expect.stringContaining('plain') }]);
    expect(
      await server.admin.send(`{ secrets(namespace: "${namespace}") { name buildSecretOf { name } } }`),
    ).toContainEqual({ name: 'needed', buildSecretOf: [{ name: 'plain' }] });
    expect(
      await server.admin.refusals(op.UpdateFunctionDocument, { ...input, buildSecret: 'absent' }),
    ).toMatchObject([{ code: 'NOT_FOUND' }]);
    await server.admin.change(op.UpdateFunctionDocument, { ...input, buildSecret: '' });
    expect(await deletion()).toEqual([]);
  });

  test("a package cannot borrow a secret that the API did not make, nor another tenant's", async () => {
    const tenant = await new RawTenant(server).start(false);
    await tenant.create(
      environment(tenant.name, 'node', { poolsize: 0, builder: { image: images.builder, command: 'build' } }),
    );
    await server.cluster.create(kinds.secret, {
      metadata: { namespace: tenant.name, name: 'theirs' },
      data: {},
    });
    await setSecret('elsewhere', { NPM_TOKEN: token });
    for (const name of ['theirs', 'elsewhere'])
      expect(await logOfRaw(tenant, name, name)).toBe(`The build secret "${name}" does not exist.\n`);
  });

  if (onKubernetes) {
    test('a builder image gets variables, and files are refused', async () => {
      const tenant = await new RawTenant(server).start(false);
      await tenant.create(
        environment(tenant.name, 'node', {
          poolsize: 0,
          builder: { image: images.builder, command: 'build' },
        }),
      );
      await setSecret('variables', { NPM_TOKEN: token }, tenant.name);
      await setSecret('files', { '.npmrc': '' }, tenant.name);
      expect(await logOfRaw(tenant, 'variables', 'variables')).toBe(
        `ran build for fission with *** of length ${token.length}\n`,
      );
      expect(await logOfRaw(tenant, 'files', 'files')).toContain(
        '".npmrc" is a file. A builder image gets only variables',
      );
    });
  }
});
