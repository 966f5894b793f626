// The rules of the architecture that the linter cannot see.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { layers } from '../../scripts/layers.ts';
import { History } from '../../src/history/index.ts';
import { openBackend } from '../../src/server/backends/backend.ts';
import { assembleControlPlane } from '../../src/server/control-plane.ts';
import { readConfig } from '../../src/settings/index.ts';
import { DataDirectory } from '../../src/storage/data-directory.ts';
import { baseSettings } from '../support/backend.ts';
import { fakeBasics, settle } from '../support/fake-clock.ts';

test('every folder has its place among the layers, and only two files are in none', () => {
  expect(readdirSync('src').sort()).toEqual([...layers.flat(), 'index.ts', 'main.ts'].sort());
});

const programsOfTheirOwn = ['runtimes', 'web', 'client'];

test.each(layers.flat().filter((folder) => !programsOfTheirOwn.includes(folder)))(
  'the entry file of %s opens with what it is for, and what it guarantees',
  (folder) => {
    expect(readFileSync(`src/${folder}/index.ts`, 'utf8')).toMatch(/^(\/\/ .+\n)+\/\/\n\/\/ .+/);
  },
);

test('assembling the control plane sets no timer and starts no process', async () => {
  const basics = fakeBasics();
  const config = readConfig(baseSettings());
  const dataDir = new DataDirectory(config.dataDir);
  const backend = await openBackend(basics, config, dataDir);
  onTestFinished(() => backend.close().then(() => dataDir.release()));
  const processes = () => process.getActiveResourcesInfo().filter((type) => type === 'ProcessWrap').length;
  const before = processes();

  const history = new History(basics);
  assembleControlPlane(basics, {
    config,
    backend,
    dataDir,
    adminToken: await dataDir.adminToken(),
    history,
    subscribers: [],
    stopping: basics.signal,
  });
  expect(processes()).toBe(before);
  await settle();
  expect(basics.clock.pendingTimers).toBe(0);
});
