import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterCase, scratchFolder } from './kit/programs.ts';
import { type Bench, bound, compare, interleaved, repeated } from './kit/report.ts';
import { adminToken, hello, namesOf, startServer } from './kit/server.ts';

const pageSize = 100;
const reportsPeak = `data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))`;

async function countingProxy(target: string) {
  const proxy = createServer((incoming, response) => {
    counted.requests++;
    const { method, headers, url } = incoming;
    incoming.pipe(
      request(target + url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  afterCase(() => proxy.close().closeAllConnections());
  const counted = { requests: 0, url: `http://127.0.0.1:${proxy.address().port}` };
  return counted;
}

/** A server that matches a manifest of so many tenants, and a way to apply that again. */
async function matchingServer(count: number) {
  const { program, api } = await startServer({ TENANTRY_HEALTH_CHECK_SECONDS: '3600' });
  const proxy = await countingProxy(api.url);
  const folder = scratchFolder();
  const names = namesOf('tenant', count);
  const tenant = (name: string) => `  ${name}:
    plan: pro
    secrets: { db: { password: { variable: PASSWORD } } }
    configMaps: { shop: { owner: ${name} } }
    functions: { hello: { path: hello.js, public: true, secrets: [db], configMaps: [shop] } }
    schedules: { yearly: { functionName: hello, cron: "@yearly" } }\n`;
  writeFileSync(join(folder, 'hello.js'), hello);
  writeFileSync(
    join(folder, 'tenantry.yaml'),
    `name: bench\nplans: { pro: { limits: { instances: 5 } } }\ntenants:\n${names.map(tenant).join('')}`,
  );

  async function apply(...options: string[]) {
    const args = ['--import', reportsPeak, 'dist/main.js', 'apply', '-f', join(folder, 'tenantry.yaml')];
    const env = { TENANTRY_URL: proxy.url, TENANTRY_TOKEN: adminToken, PASSWORD: 'hunter2', HOME: folder };
    const [startedAt, before] = [performance.now(), proxy.requests];
    let printed = { stdout: '', stderr: '' };
    const cpu = await program.cpuOf(async () => {
      printed = await promisify(execFile)(process.execPath, [...args, ...options], {
        env,
        maxBuffer: 2 ** 26,
      });
    });
    return {
      stdout: printed.stdout,
      ms: performance.now() - startedAt,
      serverMs: cpu / 1000,
      peakMiB: Number(printed.stderr.trim().split('\n').at(-1)) / 1024,
      requests: proxy.requests - before,
    };
  }

  // Made beforehand with no check, which would start an instance for each. The first apply adopts them.
  await api.onboard(names);
  await repeated(count, 8, (index) => api.deploy(names[index], 'hello'));
  await apply('--adopt');
  return async (...options: string[]) => {
    const run = await apply(...options);
    assert.match(run.stdout, /^Nothing to change/);
    return run;
  };
}

export async function unchangedApply({ quick }: Bench) {
  const counts = [quick ? 300 : 1000, 100];
  const applies = [await matchingServer(counts[0]), await matchingServer(counts[1])];
  const title = (count: number) => `An apply that changes nothing for ${count.toLocaleString('en')} tenants`;
  for (const [side, count] of counts.entries()) {
    // Beside those for each page, there is one for the plans and one for tenants that are not ready.
    const pages = count / pageSize;
    bound(title(count), 'requests', [(await applies[side]()).requests], pages + 2);
    bound(
      `${title(count)}, with --prune`,
      'requests',
      [(await applies[side]('--prune')).requests],
      2 * pages + 2,
    );
  }
  const runs = await interleaved(quick ? 3 : 7, ...applies);
  const samples = (figure: string) => runs.map((side) => side.map((run) => run[figure]));
  const growth = counts[0] / counts[1];
  compare(`${title(counts[0])}, time`, 'ms', samples('ms'), 'for 100', growth);
  compare(`${title(counts[0])}, the server's CPU`, 'ms', samples('serverMs'), 'for 100', 1.2 * growth);
  compare(`${title(counts[0])}, the command's peak memory`, 'MiB', samples('peakMiB'), 'for 100', 3);
}
