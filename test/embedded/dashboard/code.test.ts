import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as op from '../../generated/operations.ts';
import { answering, call } from '../../support/api.ts';
import {
  button,
  card,
  expectAccessible,
  link,
  needsChromium,
  row,
  textOf,
  writeCode,
} from '../../support/browser.ts';
import { builtBy, zipped } from '../../support/builds.ts';
import { failingToLoad, markup, sharedDashboard, zipFile } from '../../support/dashboard.ts';
import { startGate } from '../../support/gate.ts';
import { hold } from '../../support/held-requests.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { startServer } from '../../support/server.ts';

suiteNeeding('code in the dashboard', needsChromium, () => {
  const { server, visit, open, openFunction } = sharedDashboard();

  test('a function is written, checked, deployed, invoked, changed and rolled back', async () => {
    await server.admin.onboard('writer');
    const page = await open('/tenants/writer');
    await link(page, 'Write the first one').click();
    await writeCode(page, 'const = 1;');
    await page.locator('.cm-lint-marker-error').waitFor();
    await writeCode(page, answering(`(console.log('said ${markup}'), 'first')`));
    await page.getByLabel('Name').fill('hello');
    await page.getByLabel('Public').check();
    await button(page, 'Deploy').click();

    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Response body')).toBe('first');
    await textOf(page.getByLabel('Log lines')).toContain(`said ${markup}`);
    await expectAccessible(page);

    await writeCode(page, answering(`'second'`));
    await page.reload();
    await textOf(page.getByLabel('Source code')).toContain('second');
    await page.getByLabel('Source code').press('ControlOrMeta+s');
    await page.getByText('Serving revision 2').waitFor();
    const url = `${server.routerUrl}/writer/hello`;
    expect((await call(url)).body).toBe('second');
    await link(page, `http://writer.localhost:${new URL(url).port}/hello`).waitFor();
    await page.getByText('1 more address').click();
    await link(page, url).waitFor();
    await server.admin.change(op.AddDomainDocument, { namespace: 'writer', host: 'writer.example' });

    await link(page, 'Revisions').click();
    await link(page, 'Revision 1').click();
    const revision = card(page, 'Revision 1');
    await textOf(revision.getByRole('deletion')).toBe(answering(`'second'`));
    await textOf(revision.getByRole('insertion')).toContain(`said ${markup}`);
    await expectAccessible(page);
    await button(revision, 'Show the whole code').click();
    await textOf(revision.getByLabel('Source code')).toContain(`said ${markup}`);
    await button(page, 'Roll back to revision 1').click();
    await button(page.getByRole('dialog'), 'Roll back').click();
    await textOf(row(page, 'Revision 1').first()).toMatch(/Serving\s+1\s+0/);
    expect((await call(url)).body).toBe('first');
    await textOf(page.locator('.page-detail')).toMatch(/^\S+writer\.example\S+\s+2 more addresses/);
  });

  test('a zip is uploaded, and its build is shown, while nothing is said to serve', async () => {
    const gate = await startGate();
    await server.admin.onboard('builder');
    const page = await open('/tenants/builder/new-function');
    await button(page, 'Upload zip').click();
    await page
      .getByLabel('Zip file')
      .setInputFiles(
        zipFile(builtBy(`fetch('${gate.url}').then(() => process.exit())`, answering(`'built'`))),
      );
    await page.getByLabel('Name').fill('packed');
    await button(page, 'Deploy').click();
    await textOf(page.locator('.page-header')).toMatch(/Building.*Not serving/s);
    gate.open();
    await textOf(card(page, 'Build')).toMatch(/Succeeded.*node build\.js/s);
    await button(page, 'Invoke').click();
    await textOf(page.getByLabel('Response body')).toBe('built');
    await link(page, 'Revisions').click();
    await link(page, 'Revision 1').click();
    await textOf(card(page, 'Revision 1')).toMatch(/An archive.*[0-9a-f]{16}.*cannot be shown/s);

    await link(page, 'Code').click();
    const broken = builtBy("console.log('attempt %s.', Date.now()); process.exit(1)", answering('2'));
    await server.admin.change(op.UpdateFunctionDocument, { namespace: 'builder', name: 'packed', ...broken });
    const attempt = async () => /attempt \d+\./.exec(await page.getByLabel('Build output').innerText())?.[0];
    await button(page, 'Repeat the build').click();
    const first = await attempt();
    await button(page.getByRole('dialog'), 'Repeat').click();
    await expect.poll(async () => (await attempt()) ?? first).not.toBe(first);
    await textOf(page.locator('.page-header')).toMatch(/Failed.*Serving revision 1/s);
  });

  test('a new function gets the style, environment and settings that are chosen, and a free name', async () => {
    await server.admin.onboard('stylist');
    const namespace = 'stylist';
    await server.admin.deploy({ namespace, name: 'taken', code: answering('1') });
    await server.admin.change(op.CreateEnvironmentDocument, {
      namespace,
      name: 'own',
      language: 'NODEJS',
      poolSize: 0,
    });
    await server.admin.change(op.SetSecretDocument, {
      namespace,
      name: 'registry',
      entries: [{ key: 'NPM_TOKEN', value: 'abc' }],
    });
    const page = await open('/tenants/stylist/new-function');
    await page.getByLabel('Name').fill('taken');
    await button(page, 'Deploy').click();
    await textOf(page.locator('.field:has([aria-invalid=true])')).toMatch(/^Name.*already exists/s);
    expect(await button(page, 'Use an image').count()).toBe(0);
    await button(page, 'Upload zip').click();
    const code =
      'export default (request) => new Response(process.env.STAGE + new URL(request.url).pathname);';
    await page.getByLabel('Zip file').setInputFiles(zipFile(zipped({ 'other.mjs': code })));
    await page.getByLabel('Name').fill('paths');
    await page.getByLabel('Style').selectOption('Fetch handler');
    await page.getByLabel('Build secret').selectOption('registry');
    await page.getByText('More settings').click();
    await page.getByLabel('Environment').selectOption('own');
    await page.getByLabel('Entrypoint').fill('other');
    await page.getByLabel('Delete it after').fill('2d');
    await button(page, 'Add variable').click();
    await page.getByLabel('Key of variable 1').fill('STAGE');
    await page.getByLabel('Value of variable 1').fill('test');
    await expectAccessible(page);
    await page.getByLabel('Public').check();
    await button(page, 'Deploy').click();
    await textOf(page.locator('.page-header')).toMatch(/Node\.js\s*Fetch handler.*Expires\s+in [12] d/s);
    expect((await call(`${server.routerUrl}/stylist/paths/a/b`)).body).toBe('test/a/b');
    expect(
      await server.admin.refusals(op.DeleteEnvironmentDocument, { namespace, name: 'own' }),
    ).toMatchObject([{ message: expect.stringContaining('paths') }]);
    await button(page, 'Upload zip').click();
    expect(await page.getByLabel('Build secret').inputValue()).toBe('registry');
  });

  test('an answer that is no text is offered for download as it is', async () => {
    const code = 'module.exports = () => ({ status: 200, body: Buffer.from([255, 0, 128]) });';
    const { page } = await openFunction('binary', '', { code });
    await button(page, 'Invoke').click();
    const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Download it').click()]);
    expect(readFileSync(await download.path(), 'hex')).toBe('ff0080');
  });

  test('a new function that fails to load is not created, and its code stays in the editor', async () => {
    await server.admin.onboard('novice');
    const page = await open('/tenants/novice/new-function');
    await writeCode(page, failingToLoad);
    await page.getByLabel('Name').fill('hello');
    await button(page, 'Deploy').click();
    await textOf(page.getByRole('alert')).toMatch(/failed to load.*no database.*was not created/s);
    await textOf(page.getByRole('alert')).toContain(markup);
    await textOf(page.getByLabel('Source code')).toContain(failingToLoad);
    expect(await server.admin.fn('novice', 'hello')).toBeNull();

    await page.getByLabel('Skip the check').check();
    await button(page, 'Deploy').click();
    await page.getByRole('heading', { name: 'hello' }).waitFor();
  });

  test('a deploy that fails to load keeps its draft and the serving revision, unless it is forced', async () => {
    const gate = await startGate();
    const { page, url } = await openFunction('careful');
    const source = card(page, 'Source');
    await writeCode(page, `await fetch('${gate.url}'); ${failingToLoad} export default () => {};`);
    await button(page, 'Deploy').click();
    await textOf(source).toMatch(/Revision 2\s+Checking/);
    expect(await page.getByText('Serving revision 1').isVisible()).toBe(true);
    gate.open();
    await textOf(source.getByRole('alert')).toMatch(
      /Revision 2 failed to load.*Revision 1 is still serving/s,
    );
    await textOf(page.getByLabel('Source code')).toContain('no database');
    expect((await call(url)).body).toBe('first');
    await expectAccessible(page);

    await button(page, 'Deploy without the check').click();
    await textOf(page.locator('.page-header')).toMatch(/Calls (go to|fail on) revision 3/);
    expect((await call(url)).status).toBe(502);
    await page.getByText('Calls fail on revision 3').waitFor();
    await link(page, 'Revisions').click();
    await textOf(row(page, 'Revision 2')).toMatch(/Failed.*no database/s);
    await textOf(row(page, 'Revision 3')).toMatch(/Failed\s+Gets the calls/);
  });

  test('a zip or a rollback that fails to load says so in its dialog, where the check can be skipped', async () => {
    const { page, url } = await openFunction('zipper');
    const dialog = page.getByRole('dialog');
    const refused = /failed to load.*no database.*Revision 1 is still serving/s;
    await button(page, 'Upload zip').click();
    await dialog.getByLabel('Zip file').setInputFiles(zipFile(zipped({ 'index.js': failingToLoad })));
    await button(dialog, 'Deploy').click();
    await textOf(dialog.getByRole('alert')).toMatch(refused);
    await button(dialog, 'Cancel').click();

    await link(page, 'Revisions').click();
    await button(page, 'Roll back to revision 2').click();
    await button(dialog, 'Roll back').click();
    await textOf(dialog.getByRole('alert')).toMatch(refused);
    await dialog.getByLabel('Skip the check').check();
    await button(dialog, 'Roll back').click();
    await dialog.waitFor({ state: 'detached' });
    expect((await call(url)).status).toBe(502);
  });

  test('a canary is started with rules, followed, shared anew, aborted, and promoted', async () => {
    const { page, url, fn } = await openFunction('miner');
    const [dialog, canary, header] = [
      page.getByRole('dialog'),
      card(page, 'Canary'),
      page.locator('.page-header'),
    ];
    await writeCode(page, "module.exports = () => ({ status: 500, body: 'second' });");
    await button(page, 'Deploy as canary').click();
    await dialog.getByLabel('Share of the calls').fill('25');
    await dialog.getByText('Steps and automatic rollback').click();
    await dialog.getByLabel('Growth at each step').fill('30');
    await dialog.getByLabel('Shortest step').fill('600');
    await dialog.getByLabel('Fewest calls').fill('500');
    await button(dialog, 'Start canary').click();
    await textOf(canary).toMatch(
      /Revision 2 gets 25% of the calls.*55%\s+in \d+ min.*after 3 steps.*more than 10%/s,
    );
    await textOf(header).toContain('Serving revision 1 (75%) and 2 (25%)');

    await button(canary, 'Change share').click();
    await dialog.getByLabel('Share of the calls').fill('99');
    await button(dialog, 'Save').click();
    await textOf(canary).toMatch(/gets 99%.*Calls in this step\s+0\s+500 needed/s);
    await expect.poll(async () => (await call(url)).body).toBe('second');
    await textOf(canary).toMatch(/Calls in this step\s+1\s.*Errors in this step\s+1 \(100%\)\s+10% allowed/s);
    await expectAccessible(page);
    await button(canary, 'Abort revision 2').click();
    await button(dialog, 'Abort').click();
    await page.getByText('revision 2, did not take over. Its canary was aborted.').waitFor();
    expect((await call(url)).body).toBe('first');

    const tryOut = (word: string) =>
      server.admin.change(op.UpdateFunctionDocument, {
        ...fn,
        code: answering(`'${word}'`),
        canary: { percent: 5 },
      });
    await tryOut('third');
    await link(canary, 'See its changes').click();
    await textOf(card(page, 'Revision 3').getByRole('insertion')).toContain('third');
    await button(canary, 'Promote revision 3').click();
    const promotion = await hold(page, 'PromoteCanary');
    await button(dialog, 'Promote').click();
    await promotion.arrived;
    await tryOut('fourth');
    await dialog.waitFor({ state: 'detached' });
    promotion.release();
    await textOf(card(page, 'Messages')).toContain('The canary is now revision 4, not 3.');

    await button(canary, 'Promote revision 4').click();
    await button(dialog, 'Promote').click();
    await page.getByText('revision 4, was promoted.').waitFor();
    expect((await call(url)).body).toBe('fourth');
  });

  test("a suspended tenant's function is not called ready or serving, and offers only what is allowed", async () => {
    const { page, fn } = await openFunction('resting');
    await server.admin.change(op.UpdateFunctionDocument, {
      ...fn,
      code: answering('2'),
      canary: { percent: 5 },
    });
    await button(page, 'Promote revision 2').waitFor();
    await server.admin.change(op.SuspendTenantDocument, { name: 'resting' });
    await textOf(page.locator('.page-header')).toMatch(/Suspended.*Not serving/s);
    const refusable = page.getByRole('button', {
      name: /Deploy|Upload|Invoke|Promote|Change share|Roll back/,
    });
    expect(await refusable.count()).toBe(0);
    await link(page, 'Revisions').click();
    await textOf(row(page, 'Revision 1')).toContain('Paused');
    expect(await refusable.count()).toBe(0);
    await button(page, 'Abort revision 2').click();
    await button(page.getByRole('dialog'), 'Abort').click();
    await textOf(row(page, 'Revision 2')).toContain('aborted');
  });

  test('without a sandbox, a tenant is told why it cannot deploy, and is not offered to', async () => {
    const { admin } = await startServer({ lacksSandbox: true });
    await admin.onboard('acme');
    await admin.deploy({ namespace: 'acme', name: 'report', code: answering('1') });
    const page = await visit(`${admin.url}/#token=${(await admin.withNewToken('acme')).token}`);
    await page.getByText(/^Only an admin may deploy code.*sandbox/).waitFor();
    await link(page, 'report').waitFor();
    expect(await link(page, 'New function').count()).toBe(0);
    await link(page, 'report').click();
    await button(page, 'Invoke').waitFor();
    expect(await page.getByRole('button', { name: /Deploy|Upload/ }).count()).toBe(0);
  });
});
