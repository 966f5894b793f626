// Deploys under steady calls, of which half cannot load or build, with and without `kill -9` in between.
import { setTimeout as pause } from 'node:timers/promises';
import { request } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import * as op from '../../generated/operations.ts';
import { answering, call } from '../../support/api.ts';
import { uniqueName } from '../../support/backend.ts';
import { builtBy } from '../../support/builds.ts';
import { startBuiltServer } from '../../support/built-server.ts';
import { images } from '../../support/images.ts';
import { seed, seededRandom, sized } from './plan.ts';

const deploys = sized(20, 4);
const patiently = { timeout: 150_000, interval: 100 };
const listening = (number: number) =>
  `require('http').createServer((_, answer) => answer.end('${number}')).listen(3000)`;

/** Bad and good ones take turns. Each bad one would answer with its number if it were ever called. */
const code = [
  (number: number) => ({ code: `${answering(String(number))} require('./missing.js');` }),
  (number: number) => ({ code: answering(String(number)) }),
  (number: number) => builtBy('process.exit(1)', answering(String(number))),
  (number: number) => builtBy('', answering(String(number))),
  (number: number) => builtBy('', `${answering(String(number))} process.exit(3);`),
  (number: number) => ({ code: answering(String(number)) }),
];
const image = (number: number) => ({
  image: images.nodejs,
  port: 3000,
  command: ['node', '-e', listening(number)],
});
const containers = [
  (number: number) => ({ ...image(number), command: ['node', '-e', `throw new Error('${number}')`] }),
  image,
  (number: number) => ({ ...image(number), image: 'test.local/absent:1' }),
  image,
];

export function deploysUnderCalls(executors: op.ExecutorType[], settings: Record<string, string> = {}): void {
  // The short form has only the run with kills, since that has all that the other has.
  const runs = executors.flatMap((executor) =>
    [true, false].slice(0, sized(2, 1)).map((kills) => ({ executor, kills })),
  );
  test.each(runs)(
    `no call to a $executor function fails through ${deploys} deploys (kills: $kills, seed ${seed})`,
    { timeout: deploys * 45_000 },
    async ({ executor, kills }) => {
      const random = seededRandom();
      const kinds = executor === 'CONTAINER' ? containers : code;
      let server = await startBuiltServer(settings);
      const fn = { namespace: (await server.admin.onboard(uniqueName('deploys'))).name, name: 'f' };
      const language = executor === 'CONTAINER' ? undefined : 'NODEJS';
      const { url } = await server.admin.deploy({ ...fn, executor, language, check: true, ...kinds[1](0) });

      /** The newest deploy that is known to have taken over. */
      let serving = 0;
      /** Odd while the server is killed or starting, when a call cannot but fail. */
      let lives = 0;
      const [wrong, counts] = [
        [] as string[],
        { calls: 0, kills: 0, 'kills before the deploy had ended': 0 },
      ];
      let running = true;
      async function keepCalling(): Promise<void> {
        for (; running && counts.calls < 1_000_000; await pause(10)) {
          const [least, life] = [serving, lives];
          const answer = await request(url)
            .then(async ({ statusCode, body }) => `${statusCode} ${await body.text()}`)
            .catch((error) => `0 ${error.message}`);
          const number = Number(/^200 (\d+)$/.exec(answer)?.[1]);
          if (/^(0|503) /.test(answer) && (life % 2 === 1 || life !== lives)) continue;
          counts.calls++;
          if (!(number % 2 === 0 && number >= least)) wrong.push(`after deploy ${least}: ${answer}`);
        }
      }
      const callers = Promise.all([keepCalling(), keepCalling()]);
      const stopCalling = () => {
        running = false;
        return callers;
      };
      onTestFinished(async () => void (await stopCalling()));

      const states = async () =>
        (await server.admin.send(op.RevisionsDocument, fn)).revisions.map(({ state }) => state);
      const atRest = () =>
        expect.poll(async () => (await states()).join(), patiently).not.toMatch(/BUILDING|CHECKING/);
      const tookMs = new Map<number, number>();
      for (let number = 1; number <= deploys; number++) {
        const [kind, startedAt] = [(number - 1) % kinds.length, performance.now()];
        const input = { ...fn, ...kinds[kind](number) };
        let isOver = false;
        const deploying = server.admin.refusals(op.UpdateFunctionDocument, input);
        if (kills && random() < 0.7) {
          deploying.then(() => (isOver = !input.archiveBase64)).catch(() => {});
          await pause(random() * (tookMs.get(kind) ?? 500));
          counts.kills++;
          if (!isOver) counts['kills before the deploy had ended']++;
          lives++;
          server.child.kill('SIGKILL');
          await server.ended;
          expect(server.stderr).not.toContain('"level":"error"');
          server = await startBuiltServer(server.settings);
          lives++;
          await atRest();
          // The kill may have come before its write.
          const { body } = await call(url);
          expect(Number(body), body).toBeOneOf(number % 2 === 0 ? [serving, number] : [serving]);
          serving = Number(body);
          continue;
        }
        const refusals = await deploying;
        expect(refusals.length, JSON.stringify(refusals)).toBe(
          number % 2 === 1 && !input.archiveBase64 ? 1 : 0,
        );
        if (input.archiveBase64) await atRest();
        if (number % 2 === 0) serving = number;
        expect(await call(url)).toEqual({ status: 200, body: String(serving) });
        expect((await states())[0]).toBe(number % 2 === 0 ? 'SERVING' : 'FAILED');
        tookMs.set(kind, performance.now() - startedAt);
      }

      await stopCalling();
      console.log(`${executor}, which ended at deploy ${serving}:`, counts);
      expect(wrong.slice(0, 10)).toEqual([]);
      expect(counts.calls).toBeGreaterThan(deploys);
      expect(counts.kills > 0).toBe(kills);
      expect(server.stderr).not.toContain('"level":"error"');
    },
  );
}
