import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { sha256 } from '../../src/lib/hash.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { startBillingWebhook } from '../support/billing.ts';
import { whenReady } from '../support/built-server.ts';
import { gitUrl, type Project, packedTarball, projectWith, run, start } from './project.ts';

const sources = { 'npm pack': packedTarball, 'a git URL': gitUrl };
const projects: Record<string, Project> = {};
const anyPorts = { TENANTRY_PORT: '0', TENANTRY_ROUTER_PORT: '0' };
const filesBelow = (folder: string) => readdirSync(folder, { recursive: true }).sort();

// Side by side, since each mostly waits for the registry.
beforeAll(async () => {
  const install = async ([way, source]) => {
    projects[way] = await projectWith(await source());
  };
  await Promise.all(Object.entries(sources).map(install));
});

test('a git URL gives the same files as npm pack, and the same dependencies, and neither warns of an engine', async () => {
  const [packed, cloned] = await Promise.all(
    Object.keys(sources).map(async (way) => {
      const { folder, output } = projects[way];
      expect(output).not.toContain('EBADENGINE');
      const root = join(folder, 'node_modules/tenantry');
      const files = filesBelow(root).filter((file) => statSync(join(root, file)).isFile());
      const { packages } = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8'));
      return {
        files: files.map((file) => [
          file,
          statSync(join(root, file)).mode,
          sha256(readFileSync(join(root, file))),
        ]),
        dependencies: Object.keys(packages).map((path) => [path, packages[path].version]),
      };
    }),
  );
  expect(cloned).toEqual(packed);
});

describe('the installed package', () => {
  const way = 'a git URL';
  const installed = (path: string) => join(projects[way].folder, 'node_modules/tenantry', path);

  test('no dependency refuses the oldest Node.js that it supports', async () => {
    const { folder } = projects[way];
    const oldest = `${JSON.parse(readFileSync('package.json', 'utf8')).engines.node.replace('>=', '')}.0`;
    const refusing = async (version: string) => {
      const query = `:attr(engines, [node]):not(:semver(${version}, :attr(engines, [node])))`;
      return JSON.parse((await run(folder, 'npm', 'query', query)).stdout).map(({ name }) => name);
    };
    expect(await refusing(oldest)).toEqual([]);
    expect(await refusing('18.0.0')).toContain('tenantry');
  });

  test('it holds every host, the dashboard and the files to deploy, and no source or test', () => {
    for (const folder of ['dist/runtimes', 'dist/web', 'deploy', 'examples/starters'])
      expect(filesBelow(installed(folder))).toEqual(
        filesBelow(folder).filter((file) => !file.includes('__pycache__')),
      );
    expect(['src', 'test'].filter((folder) => existsSync(installed(folder)))).toEqual([]);
  });

  test('no inferred type has blown up a declaration file', () => {
    const declarations = filesBelow(installed('dist')).filter((file) => file.endsWith('.d.ts'));
    expect(declarations.filter((file) => statSync(installed(`dist/${file}`)).size > 2 ** 20)).toEqual([]);
  });

  test('npx tenantry serve runs the main job, with its dashboard and all that it loads late', async () => {
    const project = projects[way];
    const settings = { ...anyPorts, TENANTRY_METRICS_PORT: '0' };
    const { admin, stdout } = await whenReady(
      start(project, ['npx', '--no', 'tenantry', 'serve'], settings),
      settings,
    );

    const job = start(project, ['node', installed('examples/main-job.mjs')], { TENANTRY_URL: admin.url });
    expect([await job.ended, job.stderr]).toEqual([0, '']);
    expect(job.stdout.match(/(?<=-> ).*/g)).toEqual(['200 Hello', '200 Hello again', '404 ']);

    const dashboard = await fetch(`${admin.url}/`, { redirect: 'error', headers: { accept: 'text/html' } });
    const [, script] = /<script[^>]* src="(.*?)"/.exec(await dashboard.text());
    const { status, headers } = await fetch(new URL(script, admin.url), { method: 'HEAD' });
    expect([status, headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);

    await admin.onboard('acme');
    const python = { language: 'PYTHON', code: 'def main():\n    return "from Python"\n' } as const;
    const { url } = await admin.deploy({ namespace: 'acme', name: 'py', ...python });
    expect(await call(url)).toEqual({ status: 200, body: 'from Python' });
    for (const language of ['NODEJS', 'PYTHON', 'RUBY', 'PHP'] as const) {
      const { results } = await admin.send(op.LintCodeDocument, { language, code: '<?php (' });
      expect(results[0].problems).not.toEqual([]);
    }
    const page = await call(`${admin.url}/graphql`, { headers: { accept: 'text/html' } });
    expect(page.body).toContain('Tenantry API');
    const metrics = await call(/\S+\/metrics/.exec(stdout)[0]);
    expect(metrics.body).toContain('function_name="py"');
  });

  test('copies of the examples type-check strictly, and the billing one runs as a part', async () => {
    const project = projects[way];
    cpSync(installed('examples/billing-part'), project.folder, { recursive: true });
    cpSync(installed('examples/sign-up'), join(project.folder, 'sign-up'), { recursive: true });
    // With the package's declarations checked too, which must not need a development dependency.
    const options = '--noEmit --strict --allowJs --checkJs --module nodenext --types node'.split(' ');
    const signUp = ['server', 'invoice'].map((name) => `sign-up/${name}.mjs`);
    const tsc = resolve('node_modules/typescript/bin/tsc');
    await run(project.folder, 'node', tsc, ...options, 'server.mjs', ...signUp);

    const webhook = await startBillingWebhook();
    const settings = { ...anyPorts, TENANTRY_DATA_DIR: 'with-billing', BILLING_WEBHOOK_URL: webhook.url };
    const { admin } = await whenReady(start(project, ['node', 'server.mjs'], settings), settings);
    expect((await admin.onboard('acme')).parts.at(-1)).toMatchObject({ name: 'billing', state: 'ACTIVE' });
    expect(webhook.events).toMatchObject([{ event: 'active', name: 'acme' }]);
  });
});
