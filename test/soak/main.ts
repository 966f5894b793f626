// Usage: npm run soak -- [--minutes 10]
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { cleanUp } from '../bench/kit/programs.ts';
import { allowances, type Sample, startMeasuredServer } from './server.ts';
import { watchEventLogs } from './subscribers.ts';
import { fewestSamples, judge } from './verdict.ts';
import { startWorkload } from './workload.ts';

/** Several times what filling the logs of events takes. */
const mostRoundsToFill = 150;

const { values } = parseArgs({ options: { minutes: { type: 'string', default: '10' } } });
const minutes = Number(values.minutes);
assert.ok(
  minutes > 0 && minutes <= 1440,
  `--minutes must be above 0 and at most 1440, not "${values.minutes}".`,
);
assert.equal(process.platform, 'linux', "The soak reads Linux's /proc.");

const shown = (value: number): string => String(Number(value.toFixed(1)));
const minutesSince = (start: number): number => (performance.now() - start) / 60_000;
const row = (...cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);

async function soak(): Promise<void> {
  const server = await startMeasuredServer();
  const logsAreFull = await watchEventLogs(server.api.url);
  const workload = await startWorkload(server.api, server.router);
  const atStart = await server.sample();
  let rounds = 0;
  async function round(stage: string): Promise<Sample> {
    // If a round fails, what the server has logged says more than the failed check does.
    await workload.round(rounds++).finally(() => assert.deepEqual(server.complaints, []));
    const sample = await server.sample();
    console.error(`${stage}, round ${rounds}: ${Object.values(sample).map(shown).join('  ')}`);
    return sample;
  }

  // A bounded store grows like a leak until it is full, so nothing is judged before that. The logs of events
  // are the last to fill: removed records, revisions and functions' logs have done so long before.
  console.error(`Each round shows: ${Object.keys(allowances).join('; ')}`);
  const began = performance.now();
  while (!(await logsAreFull())) {
    assert.ok(rounds < mostRoundsToFill, 'The logs of events never reached a bound.');
    await round('Filling');
  }
  const [filling, filled, before] = [minutesSince(began), performance.now(), { ...workload.done }];
  const samples: Sample[] = [];
  while (minutesSince(filled) < minutes || samples.length < fewestSamples)
    samples.push(await round('Soaking'));

  const work = Object.entries(workload.done).map(
    ([what, count]) => `${(count - before[what]).toLocaleString('en')} ${what}`,
  );
  console.log(`\nThe bounded stores were full after ${shown(filling)} minutes.`);
  console.log(
    `Then, in ${shown(minutesSince(filled))} minutes and ${samples.length} rounds: ${work.join(', ')}.\n`,
  );
  row('Measure', 'At start', 'First third', 'Second', 'Last', 'Growth', 'Allowed', 'Verdict');
  row(...Array(8).fill('---'));
  for (const [measure, allowance] of Object.entries(allowances)) {
    const { thirds, growth, level } = judge(
      samples.map((sample) => sample[measure]),
      allowance,
    );
    row(
      measure,
      ...[atStart[measure], ...thirds, growth, allowance].map(shown),
      level ? 'level' : '**grows**',
    );
    if (!level) process.exitCode = 1;
  }
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => cleanUp().finally(() => process.exit(1)));
await soak().finally(cleanUp);
