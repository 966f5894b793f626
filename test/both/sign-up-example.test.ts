import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OnboardTenantDocument } from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { adminToken, temporaryDirectory, uniqueName } from '../support/backend.ts';
import { runNode } from '../support/built-server.ts';
import { startServer } from '../support/server.ts';
import { newSecret } from '../support/steps.ts';
import { freePorts } from '../support/tools.ts';

const readme = readFileSync('examples/sign-up/README.md', 'utf8');

test('the sign-up example takes a customer from an order to an invoice, across restarts', async () => {
  const [port] = await freePorts(1);
  const secret = { TENANTRY_STEP_SECRET_BILLING: newSecret() };
  const steps = /TENANTRY_STEPS='(.*?)'/.exec(readme)[1].replace('7000', String(port));
  const server = await startServer({ settings: { ...secret, TENANTRY_STEPS: steps } });
  const { admin } = server;
  const variables = {
    ...secret,
    PORT: String(port),
    TENANTRY_URL: admin.url,
    TENANTRY_TOKEN: adminToken,
    SIGN_UP_FILE: join(temporaryDirectory(), 'sign-up.json'),
  };
  async function startService(begins = /^Taking orders/) {
    const run = runNode(['examples/sign-up/server.mjs'], variables);
    await expect.poll(() => run.stdout + run.stderr).toMatch(begins);
    return run;
  }
  const post = (path: string, form = {}) =>
    call(new URL(path, `http://127.0.0.1:${port}`).href, { method: 'POST', body: new URLSearchParams(form) });

  let first: ReturnType<typeof runNode>;
  await server.restart({}, async () => {
    first = await startService(/^Waiting for Tenantry/);
  });
  await expect.poll(() => first.stdout + first.stderr).toContain('Taking orders');
  const name = uniqueName('acme');
  const form = { name, company: 'Äcme & Söhne', plan: 'pro' };
  const { order } = JSON.parse((await post('/orders', form)).body);
  expect(await post('/orders', form)).toEqual({ status: 422, body: expect.stringContaining(name) });
  expect((await post('/webhook')).status).toBe(401);
  expect((await post('/billing-step')).status).toBe(401);
  first.child.kill('SIGKILL');
  await first.ended;

  // As if it had been killed before it could store the webhook's secret, and in the middle of an order.
  const cutShort = { id: 'cut-short', tenant: uniqueName('cut'), placed: false, confirmed: false };
  await admin.change(OnboardTenantDocument, { name: cutShort.tenant, metadata: { customerId: cutShort.id } });
  const { customers } = JSON.parse(readFileSync(variables.SIGN_UP_FILE, 'utf8'));
  writeFileSync(variables.SIGN_UP_FILE, JSON.stringify({ customers: [...customers, cutShort] }));
  const service = await startService();
  const again = { name: cutShort.tenant, plan: 'starter' };
  await expect.poll(async () => (await post('/orders', again)).status).toBe(201);

  const progress: string[] = [];
  const ended = (await fetch(order)).body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void progress.push(text) }));
  await expect
    .poll(() => progress.join(''))
    .toMatch(/REGISTERING: Waiting for the order to be confirmed\.\n$/);
  let whileAway: ReturnType<typeof post>;
  await server.restart({}, async () => {
    await post(order);
    whileAway = post('/orders', { name: uniqueName('patient'), plan: 'starter' });
    await expect.poll(() => service.stdout).toContain('Waiting for Tenantry');
  });
  expect((await whileAway).status).toBe(201);
  await ended;
  expect(progress.join('')).toMatch(/\nACTIVE\n$/);
  await expect.poll(() => service.stdout).toContain(`Welcome, ${name}.`);
  expect(await admin.send(`{ namespace(name: "${name}") { displayName plan tenancy } }`)).toEqual({
    displayName: form.company,
    plan: 'pro',
    tenancy: JSON.parse(readFileSync(variables.SIGN_UP_FILE, 'utf8')).customers[0].account.tenancy,
  });

  const { url } = await admin.deploy({
    namespace: name,
    name: 'hello',
    language: 'NODEJS',
    public: true,
    code: answering('"Hello"'),
  });
  for (let made = 0; made < 3; made++) expect(await call(url)).toEqual({ status: 200, body: 'Hello' });
  // A clean stop stores every count.
  await server.restart();
  const invoice = runNode(['examples/sign-up/invoice.mjs'], variables);
  expect([await invoice.ended, invoice.stderr]).toEqual([0, '']);
  expect(invoice.stdout.split('\n')).toEqual([
    `Invoice for "Äcme & Söhne", ${new Date().toISOString().slice(0, 7)}`,
    '  Plan pro                     49.00',
    '  3 calls                       0.01',
    '  Total                        49.01',
    '',
  ]);
  expect(service.stderr).toBe('');
});
