// What one tenant's abuse of the API does to another's calls, and to the server's memory.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { serving } from './calls.ts';
import { p99While } from './kit/paced-calls.ts';
import { cleanUp, Program } from './kit/programs.ts';
import { type Bench, bound, compare, interleaved, repeated } from './kit/report.ts';
import { namesOf, until } from './kit/server.ts';

/** By their names in `peers/abuser.mjs`. */
const abuses = {
  manyValues: '70 MB bodies of `[{},{},…]`',
  manyValuesOnSocket: '70 MB WebSocket messages of `[{},{},…]`',
  manyValuesInConsole: '70 MB console bodies of `[{},{},…]`',
  deepNesting: '70 MB bodies of `[[[…`',
  longText: '50 MB archives in base64',
  longInvocation: 'console invocations with 70 MB of JSON',
  stranger: '70 MB bodies with no credential',
  largeAnswers: 'ten invocations that answer 8 MB of zeros',
  lints: 'twenty lints of 1 MB',
  costlyQueries: 'thirty queries for 200,000 fields',
  logFlood: 'a flood of logs',
};

const zeros = 'module.exports = () => ({ status: 200, body: Buffer.alloc(8e6) });';

/** For a second, it writes lines as fast as the server takes them. */
const loud = `module.exports = async () => {
  for (const end = Date.now() + 1000; Date.now() < end; )
    await new Promise((written) => process.stdout.write('noise\\n'.repeat(1000), written));
  return { status: 200, body: 'done' };
};`;

async function besideAbuse(abuse: string, title: string, { quick }: Bench) {
  const { api, router, program } = await serving();
  await api.onboard(['noisy']);
  await api.deploy('noisy', 'zeros', { code: zeros });
  await api.deploy('noisy', 'loud', { code: loud });
  for (const name of namesOf('idle', 18)) await api.deploy('noisy', name);
  const input = { namespace: 'noisy', name: 'bench' };
  const { created } = await api.change('createTenantToken', input, 'created { secret }');
  const call = () => router.hello('/acme/hello');
  await repeated(5000, 32, call);

  const outcomes: Record<string, number> = {};
  let mostBytes = 0;
  async function quiet() {
    await until(async () => (await program.cpuOf(() => sleep(200))) < 5000);
    return p99While(call, () => sleep(3000));
  }
  async function abused() {
    const abuser = new Program([process.execPath, 'test/bench/peers/abuser.mjs'], {
      API: api.url,
      ROUTER: router.url,
      TOKEN: created.secret,
      ABUSE: abuse,
      SECONDS: quick ? '5' : '10',
    });
    await abuser.logged('ready');
    const watch = setInterval(async () => {
      const bytes = await program.residentBytesWith('parsers');
      mostBytes = Math.max(mostBytes, bytes);
    }, 50);
    const p99 = await p99While(call, async () => {
      abuser.child.send('start');
      const [counts] = await once(abuser.child, 'message');
      for (const [name, count] of Object.entries<number>(counts))
        outcomes[name] = (outcomes[name] ?? 0) + count;
    }).finally(() => clearInterval(watch));
    await abuser.stop();
    return p99;
  }

  const [whenQuiet, whenAbused] = await interleaved(quick ? 1 : 3, quiet, abused);
  compare(`p99 of calls beside ${title}`, 'ms', [whenAbused, whenQuiet], 'when quiet', 5);
  bound('The most resident memory meanwhile', 'MB', [Math.max(mostBytes, program.peakBytes) / 2 ** 20], 512);
  console.error(`The abuser got ${JSON.stringify(outcomes)}.`);
}

/** Each abuse gets a new server. `BENCH_ABUSES` may name some of them, with commas between. */
export async function callsBesideAbuse(bench: Bench) {
  for (const abuse of process.env.BENCH_ABUSES?.split(',') ?? Object.keys(abuses))
    await besideAbuse(abuse, abuses[abuse], bench).finally(cleanUp);
}
