import { expect, test } from 'vitest';
import { startFunction, startHost } from '../../../../test/support/nodejs-host.ts';

const style = 'app';
const starting = (start: string) => ({ 'package.json': JSON.stringify({ scripts: { start } }) });
const serving = (value: string) =>
  `require('http').createServer((req, res) => res.end(String(${value}))).listen(process.env.PORT);`;
const noting = (word: string) => `(globalThis.loaded ??= []).push('${word}');`;

test('what the start script preloads runs before the app', async () => {
  const host = await startFunction(
    {
      ...starting('node --import ./trace.mjs -r settings/config -r only-at-home server -r ./other'),
      'trace.mjs': `await null; ${noting('trace')}`,
      'node_modules/settings/config.js': noting('settings'),
      'other.js': noting('other'),
      'server.js': noting('server') + serving('loaded'),
    },
    { style },
  );
  expect((await host.call()).body).toBe('settings,trace,server');
  expect((await host.stop()).stderr).toContain('preloads only-at-home, which was not found');
});

test('a preload may be TypeScript, and a loader of TypeScript is left out', async () => {
  const host = await startFunction(
    {
      ...starting('node --import tsx --import ./trace.ts server.ts'),
      'node_modules/tsx/index.js': noting('tsx'),
      'trace.ts': `type A = 1; ${noting('trace')}`,
      'server.ts': serving('loaded as string[]'),
    },
    { style },
  );
  expect((await host.call()).body).toBe('trace');
});

const plugin = {
  ...starting('fastify start -l info app.js | pino-pretty'),
  'app.js': 'module.exports = async (fastify, options) => {};',
};

test("a plugin is started by Fastify's command line, with its arguments", async () => {
  const program = { 'node_modules/fastify-cli/cli.js': serving('process.argv.slice(2)') };
  const host = await startFunction({ ...plugin, ...program }, { style });
  expect((await host.call()).body).toBe('start,-l,info,app.js');
});

test('without that command line, the plugin fails to load', async () => {
  const { body } = await (await startHost({ style })).specialize(plugin);
  expect(body).toContain('fastify-cli must be among');
});

test.each([
  ['STAGE=live TITLE="Our shop" node server.js --size=1', 'live|Our shop|production'],
  ["cross-env STAGE='$5' TITLE=$USER NODE_ENV=development node server.js", '$5||production'],
  ['node server.js STAGE=live', '||production'],
])('the variables of "%s" are set', async (command, seen) => {
  const server = serving("['STAGE', 'TITLE', 'NODE_ENV'].map((name) => process.env[name]).join('|')");
  const host = await startFunction({ ...starting(command), 'server.js': server }, { style });
  expect((await host.call()).body).toBe(seen);
});
