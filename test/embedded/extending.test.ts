import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { baseSettings } from '../support/backend.ts';
import { startBillingWebhook } from '../support/billing.ts';
import { runNode, startBuiltServer } from '../support/built-server.ts';
import { withMetrics } from '../support/metrics.ts';

test('the billing example is a part: it fails with its webhook, recovers, and hears of each change', async () => {
  const webhook = await startBillingWebhook();
  const { admin } = await startBuiltServer({ BILLING_WEBHOOK_URL: webhook.url }, [
    'examples/billing-part/server.mjs',
  ]);
  webhook.status = 503;
  await admin.change(op.OnboardTenantDocument, { name: 'acme' });
  await expect
    .poll(() => admin.tenant('acme'))
    .toMatchObject({ phase: 'FAILED', lastError: 'billing: The billing webhook answered 503.' });

  webhook.status = 204;
  await expect.poll(async () => (await admin.tenant('acme')).phase).toBe('ACTIVE');
  expect((await admin.tenant('acme')).parts.at(-1)).toMatchObject({ name: 'billing', state: 'ACTIVE' });
  await admin.change(op.SuspendTenantDocument, { name: 'acme' });
  await expect.poll(() => webhook.events).toHaveLength(2);
  await admin.retire('acme');

  const tenant = { name: 'acme', uid: expect.stringMatching(/^[0-9a-f-]{36}$/) };
  expect(webhook.events).toEqual(['active', 'suspended', 'removed'].map((event) => ({ event, ...tenant })));
});

/** The first code in a section of the manual. */
function sampleUnder(heading: string): string {
  return new RegExp(`## ${heading}\n.*?\`\`\`js\n(.*?)\`\`\``, 's').exec(
    readFileSync('docs/guides/extending.md', 'utf8'),
  )[1];
}

test("the manual's startApp serves, and lets the process end once it has stopped", async () => {
  const dns = 'const dns = { name: "dns", async add() {}, async resync() {}, async remove() {} };';
  const code = dns + sampleUnder('Inside your own program');
  const run = runNode(['--input-type=module', '--eval', code], { ...baseSettings(), ...withMetrics });
  expect(await run.ended, run.stderr).toBe(0);
  expect(run.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\n$/);
});

test("the manual's NamespaceManager runs without a server, and lets the process end", async () => {
  const run = runNode(['--input-type=module', '--eval', sampleUnder('The NamespaceManager')]);
  expect([await run.ended, run.stderr, run.stdout]).toEqual([0, '', 'added acme\nACTIVE\n']);
});

test("the lockfile names no registry, so that everyone's own is used", () => {
  expect(readFileSync('package-lock.json', 'utf8')).not.toContain('"resolved"');
});
