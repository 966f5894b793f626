import { beforeAll, expect, test } from 'vitest';
import { environmentMarks } from '../../src/cluster/annotations.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { built, builtBy, zipped } from '../support/builds.ts';
import { environment, fn, pkg, RawTenant, trigger } from '../support/fission.ts';
import { startGate, steadyCalls } from '../support/gate.ts';
import { images } from '../support/images.ts';
import { languageImageSettings, loadLanguageImage } from '../support/language-images.ts';
import { dying, takeKillsForLackOfMemory } from '../support/memory-kills.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: languageImageSettings });
const namespace = uniqueName('builds');
const stamping = "require('fs').writeFileSync('stamp.json', JSON.stringify(require('crypto').randomUUID()));";
const waitingAt = (gate) =>
  `console.log('at the gate'); fetch('${gate.url}').then(() => console.log('through'));`;

const buildOf = (name: string, where = namespace) =>
  server.admin.send(op.PackageBuildDocument, { namespace: where, name });
const history = (name: string) => server.admin.send(op.RevisionsDocument, { namespace, name });
const update = async (name: string, changes: object) =>
  (await server.admin.change(op.UpdateFunctionDocument, { namespace, name, ...changes })).function;
const buildPods = async (where = namespace) =>
  onKubernetes
    ? (await server.cluster.list(kinds.pod, { namespace: where, labels: { owner: 'buildermgr' } })).items
    : [];

async function finalBuild(name: string, where: string) {
  await expect
    .poll(async () => (await buildOf(name, where)).buildStatus, { timeout: 90_000 })
    .toMatch(/SUCCEEDED|FAILED/);
  return buildOf(name, where);
}

function sourcePackage(where: string, name: string, spec?: object) {
  const { status: _status, ...object } = pkg(where, name, answering("'from source'"));
  return {
    ...object,
    spec: { environment: object.spec.environment, source: object.spec.deployment, ...spec },
  };
}

suiteNeeding('builds', { npm: ['npm', '--version'] }, () => {
  beforeAll(() => Promise.all([loadLanguageImage('nodejs'), server.admin.onboard(namespace)]));

  test('the old code serves while an update builds, whose log streams and is kept', async () => {
    const { url } = await server.admin.deploy({ namespace, name: 'staged', code: answering("'old'") });
    const gate = await startGate();
    const paced = steadyCalls(url, 1, 20);
    const handler = "exports.other = () => ({ status: 200, body: 'new' });";
    expect(
      await update('staged', { ...builtBy(waitingAt(gate), handler), entrypoint: 'index.other' }),
    ).toMatchObject({
      status: 'BUILDING',
      entrypoint: null,
    });
    const { latestPackage, package: active } = await history('staged');
    expect(active.name).toBe('staged-pkg');

    const log = server.admin.subscribe(op.BuildLogDocument, { namespace, name: latestPackage.name });
    const text = () => log.events.map((event) => event.text).join('');
    await expect.poll(text, { timeout: 90_000 }).toContain('at the gate');
    expect(log.events.at(-1).status).toBe('RUNNING');
    expect((await call(url)).body).toBe('old');
    for (const { spec } of await buildPods())
      expect(JSON.stringify([spec.containers, spec.initContainers])).not.toContain('serviceaccount');

    // With no gap, for the moment at which the new code takes over.
    const calls = steadyCalls(url, 1);
    gate.open();
    expect(await built(server.admin, namespace, 'staged')).toMatchObject({
      status: 'READY',
      entrypoint: 'index.other',
    });
    expect((await call(url)).body).toBe('new');
    expect([...(await paced.stop()), ...(await calls.stop())].filter(({ status }) => status !== 200)).toEqual(
      [],
    );
    await expect.poll(() => log.ended).toBe(true);
    expect(log.events.at(-1).status).toBe('SUCCEEDED');
    expect(text()).toContain('through');
    expect((await buildOf(latestPackage.name)).buildLog).toBe(text());
    expect(await buildPods()).toEqual([]);

    const late = server.admin.subscribe(op.BuildLogDocument, { namespace, name: latestPackage.name }, 'sse');
    await expect.poll(() => late.ended).toBe(true);
    expect(late.events).toEqual([{ status: 'SUCCEEDED', text: text() }]);
  });

  test('a failed update says why and leaves the old code serving, and a rollback clears it', async () => {
    const { url } = await server.admin.deploy({ namespace, name: 'failing', code: answering("'old'") });
    await update('failing', builtBy("console.error('no such luck'); process.exit(7);", answering("'new'")));
    const failed = await built(server.admin, namespace, 'failing');
    expect(failed).toMatchObject({
      status: 'FAILED',
      statusMessage: expect.stringContaining('exited with code 7'),
    });
    expect(failed.statusMessage).toContain('no such luck');
    expect(await call(url)).toEqual({ status: 200, body: 'old' });

    const refused = await server.admin.refusals(op.RollbackFunctionDocument, {
      namespace,
      name: 'failing',
      revision: 2,
    });
    expect(refused).toMatchObject([{ code: 'NOT_FOUND', message: expect.stringContaining('can run: 1.') }]);
    const back = await server.admin.change(op.RollbackFunctionDocument, { namespace, name: 'failing' });
    expect(back.function).toEqual({ revision: 1, status: 'READY' });
  });

  test('rebuildPackage runs the build again, and is refused without a source', async () => {
    const { url } = await server.admin.deploy({
      namespace,
      name: 'again',
      ...builtBy(stamping, answering("require('./stamp.json')")),
    });
    await built(server.admin, namespace, 'again');
    const first = await call(url);
    const asked = await server.admin.change(op.RebuildPackageDocument, { namespace, name: 'again-pkg' });
    expect(asked.package.buildStatus).toBe('PENDING');
    expect((await call(url)).status).toBe(200);
    await built(server.admin, namespace, 'again');
    const second = await call(url);
    expect([first.status, second.status]).toEqual([200, 200]);
    expect(second.body).not.toBe(first.body);

    await server.admin.deploy({ namespace, name: 'plain', code: answering('1') });
    expect(
      await server.admin.refusals(op.RebuildPackageDocument, { namespace, name: 'plain-pkg' }),
    ).toMatchObject([{ code: 'INVALID', message: 'The package "plain-pkg" has no source to build.' }]);
  });

  test("a tenant's builds wait for each other but not for another's, and a replaced one is stopped", async () => {
    const [gate, other] = [await startGate(), uniqueName('other')];
    await server.admin.onboard(other);
    await server.admin.deploy({ namespace, name: 'slow', ...builtBy(waitingAt(gate), answering("'slow'")) });
    await server.admin.deploy({ namespace, name: 'queued', ...builtBy('', answering("'queued'")) });
    await server.admin.deploy({ namespace: other, name: 'quick', ...builtBy('', answering("'quick'")) });
    expect((await built(server.admin, other, 'quick')).status).toBe('READY');
    await gate.holding(1);
    expect((await buildOf('queued-pkg')).buildStatus).toBe('PENDING');

    expect((await update('slow', { code: answering("'replaced'") })).status).toBe('READY');
    await gate.holding(0);
    expect((await built(server.admin, namespace, 'queued')).status).toBe('READY');
  });

  test('packages written with no status each reach a final one, with a reason', async () => {
    const tenant = await new RawTenant(server).start(false);
    const where = tenant.name;
    await server.admin.change(op.CreateEnvironmentDocument, {
      namespace: where,
      name: 'node',
      language: 'NODEJS',
    });
    await tenant.create(
      sourcePackage(where, 'source'),
      sourcePackage(where, 'silent', { buildcmd: 'echo $(HOME) did nothing' }),
      sourcePackage(where, 'empty', { source: undefined }),
      sourcePackage(where, 'ready', {
        source: undefined,
        deployment: pkg(where, '', 'code').spec.deployment,
      }),
      sourcePackage(where, 'homeless', { environment: { namespace: where, name: 'missing' } }),
      fn(where, 'source'),
      trigger(where, 'source'),
    );
    expect((await finalBuild('source', where)).buildStatus).toBe('SUCCEEDED');
    expect((await call(`${server.routerUrl}/${where}/source`)).body).toBe('from source');
    const reasons = {
      silent: /^\$\(HOME\) did nothing\n.*wrote nothing/,
      empty: /neither a source nor a deployment/,
      homeless: /environment "missing" does not exist/,
    };
    for (const [name, reason] of Object.entries(reasons))
      expect(await finalBuild(name, where)).toEqual({
        buildStatus: 'FAILED',
        buildLog: expect.stringMatching(reason),
      });
    expect((await tenant.get(kinds.package, 'ready')).status.buildstatus).toBe('none');
  });

  if (onKubernetes) {
    test("an environment's own builder image is driven by Fission's protocol", async () => {
      const tenant = await new RawTenant(server).start(false);
      const where = tenant.name;
      await tenant.create(
        environment(where, 'node', { builder: { image: images.builder, command: 'build' } }),
        environment(where, 'bare', { poolsize: 0 }),
        sourcePackage(where, 'own'),
        sourcePackage(where, 'refused', { buildcmd: 'fail' }),
        sourcePackage(where, 'builderless', { environment: { namespace: where, name: 'bare' } }),
        fn(where, 'own'),
        trigger(where, 'own'),
      );
      expect(await finalBuild('own', where)).toEqual({ buildStatus: 'SUCCEEDED', buildLog: 'ran build\n' });
      expect((await call(`${server.routerUrl}/${where}/own`)).body).toBe('from the builder');
      expect((await finalBuild('refused', where)).buildLog).toBe(
        'ran fail\nThe builder reported a failure (status 500).\n',
      );
      expect((await finalBuild('builderless', where)).buildLog).toContain('has no builder image');
    });

    test('a builder can have another name and user, and a lack of memory is named in its log', async () => {
      const tenant = await new RawTenant(server).start(false);
      const where = tenant.name;
      await takeKillsForLackOfMemory(where);
      const containers = [{ name: 'make', resources: { limits: { memory: '700Mi' } } }];
      const builder = {
        container: { name: 'make' },
        podspec: { securityContext: { runAsUser: 1000 }, containers },
      };
      const builtIn = environment(where, 'stock', {
        poolsize: 0,
        builder,
        runtime: { image: 'fission/node-env' },
      });
      builtIn.metadata.annotations = environmentMarks.write({ builtInHost: true });
      const script = `require('fs').writeFileSync('made', ''); console.log('as', process.getuid()); ${dying}`;
      const source = { type: 'literal', literal: builtBy(script, answering('1')).archiveBase64 };
      await tenant.create(
        builtIn,
        environment(where, 'node', { poolsize: 0, builder: { ...builder, image: images.runtime } }),
        sourcePackage(where, 'stock', { environment: { namespace: where, name: 'stock' }, source }),
        sourcePackage(where, 'own', { buildcmd: 'die' }),
      );
      const killed =
        /The build ran out of memory and was killed, at its limit of 700Mi.*TENANTRY_BUILD_MEMORY/;
      expect((await finalBuild('own', where)).buildLog).toMatch(killed);
      const { buildLog } = await finalBuild('stock', where);
      expect(buildLog).toContain('as 1000');
      expect(buildLog).toMatch(killed);
    });

    test('Composer is told of the PHP that functions run on', async () => {
      await loadLanguageImage('php');
      const code = zipped({
        'composer.json': JSON.stringify({
          repositories: [{ type: 'path', url: 'local' }, { packagist: false }],
          require: { 'test/local': '*' },
          scripts: { 'post-update-cmd': '@composer show --platform php' },
        }),
        'local/composer.json': JSON.stringify({ name: 'test/local', version: '1.0.0' }),
        'index.php': '<?php echo 1;',
      });
      await server.admin.deploy({ namespace, name: 'composed', language: 'PHP', ...code });
      expect(await finalBuild('composed-pkg', namespace)).toEqual({
        buildStatus: 'SUCCEEDED',
        buildLog: expect.stringContaining('overridden via config.platform'),
      });
    });
  }

  test('a build that a restart cuts short is run again, and one that takes too long fails', async () => {
    const gate = await startGate();
    const { url } = await server.admin.deploy({
      namespace,
      name: 'cut',
      ...builtBy(waitingAt(gate), answering("'whole'")),
    });
    await gate.holding(1);
    await server.restart({}, () => gate.holding(0));
    gate.open();
    expect((await built(server.admin, namespace, 'cut')).status).toBe('READY');
    expect((await buildOf('cut-pkg')).buildLog).toContain('The previous attempt was cut short');
    expect((await call(url)).body).toBe('whole');

    await server.restart({ TENANTRY_BUILD_TIMEOUT_SECONDS: '1' });
    await server.admin.deploy({
      namespace,
      name: 'endless',
      ...builtBy(waitingAt(await startGate()), answering('1')),
    });
    expect(await built(server.admin, namespace, 'endless')).toMatchObject({
      status: 'FAILED',
      statusMessage: expect.stringContaining('did not finish within 1 s'),
    });
    expect(await buildPods()).toEqual([]);
  });
});
