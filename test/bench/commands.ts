// How long a client command takes from start to end, beside the release's.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { scratchFolder } from './kit/programs.ts';
import { builtRelease, release } from './kit/release.ts';
import { type Bench, compare, interleaved, timed } from './kit/report.ts';
import { adminToken, startServer } from './kit/server.ts';

export async function commandStart({ quick }: Bench) {
  const [ours, theirs] = [resolve('dist/main.js'), builtRelease()];
  // Both call the same server, so that only the commands differ.
  const { api } = await startServer();
  await api.onboard(['acme']);
  await api.deploy('acme', 'hello');
  const cwd = scratchFolder();
  const variables = { TENANTRY_URL: api.url, TENANTRY_TOKEN: adminToken };
  const loggedIn = { HOME: scratchFolder() };

  function run(main: string, env: Record<string, string>, line: string, expected: RegExp, input = '') {
    const { status, stdout, stderr } = spawnSync(process.execPath, [main, ...line.split(' ')], {
      cwd,
      env,
      input,
      encoding: 'utf8',
    });
    assert.equal(status, 0, stderr);
    assert.match(stdout, expected);
  }
  run(ours, loggedIn, `login ${api.url}`, /Logged in/, adminToken);

  const cases = [
    { line: '--version', expected: /^\d+\.\d+/ },
    { line: 'tenant list', expected: /acme +ACTIVE/ },
    { line: 'fn list --tenant acme', expected: /hello +nodejs/ },
    { line: 'fn invoke hello --tenant acme', expected: /^hello$/ },
    // The release has no contexts, and keeps its variables.
    {
      line: 'fn list --tenant acme',
      expected: /hello +nodejs/,
      env: loggedIn,
      note: ', from a saved context',
    },
  ];
  for (const { line, expected, env = variables, note = '' } of cases) {
    const sides = [
      () => timed(async () => run(ours, env, line, expected)),
      () => timed(async () => run(theirs, variables, line, expected)),
    ];
    await interleaved(3, ...sides);
    const samples = await interleaved(quick ? 11 : 51, ...sides);
    compare(`\`tenantry ${line}\`${note}`, 'ms', samples, release.version, 1.2);
  }
}
