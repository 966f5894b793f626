// Retakes docs/dashboard.png from a throw-away server. It needs Chromium, and a current `npm run build`.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { chromium } from 'playwright-core';
import { startApp } from '../src/server/index.ts';
import { readConfig } from '../src/settings/index.ts';

const code = `const prices = { starter: 9, team: 49, scale: 249 };

export default async function ({ request }) {
  const { plan = 'team', seats = '5' } = request.query;
  if (!Object.hasOwn(prices, plan)) {
    return { status: 404, body: { error: \`There is no plan named \${plan}.\` } };
  }

  const total = prices[plan] * Number(seats);
  console.log(\`quoted \${seats} seats of \${plan}: \${total} EUR\`);
  return { status: 200, body: { plan, total, currency: 'EUR' } };
}
`;

const seed = `mutation ($code: String!) {
  onboardTenant(input: { name: "acme", wait: true }) { userErrors { message } }
  createFunction(input: { namespace: "acme", name: "quote", language: NODEJS, public: true, code: $code }) {
    userErrors { message }
  }
}`;

const dataDir = mkdtempSync(join(tmpdir(), 'tenantry-screenshot-'));
const config = readConfig({
  TENANTRY_BACKEND: 'embedded',
  TENANTRY_DATA_DIR: dataDir,
  TENANTRY_PORT: '0',
  TENANTRY_ROUTER_PORT: '0',
});
const [executablePath] = spawnSync('which', ['chromium-headless-shell', 'chromium'], {
  encoding: 'utf8',
}).stdout.split('\n');
const app = await startApp(config, { log: pino({ enabled: false }) });
const browser = await chromium.launch({ executablePath });
try {
  await app.readiness.whenStarted;
  const seeded = await fetch(`${app.urls.api}/graphql`, {
    method: 'POST',
    headers: { authorization: `Bearer ${app.adminToken}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query: seed, variables: { code } }),
  });
  const answer = await seeded.text();
  if (answer.includes('"message"')) throw new Error(`The example could not be deployed: ${answer}`);

  const page = await browser.newPage({ viewport: { width: 1240, height: 820 }, colorScheme: 'dark' });
  await page.goto(`${app.urls.api}/tenants/acme/functions/quote#token=${app.adminToken}`);
  for (const [plan, seats] of [
    ['starter', 2],
    ['scale', 40],
    ['team', 12],
  ]) {
    await page.getByLabel('Path').fill(`/?plan=${plan}&seats=${seats}`);
    await page.getByRole('button', { name: 'Invoke' }).click();
    await page.getByLabel('Response body').getByText(`"${plan}"`).waitFor();
    await page.getByLabel('Log lines').getByText(`seats of ${plan}`).waitFor();
  }
  await page.mouse.move(0, 0);
  await page.screenshot({ path: 'docs/dashboard.png', fullPage: true });
} finally {
  await browser.close();
  await app.stop();
  rmSync(dataDir, { recursive: true, force: true });
}
