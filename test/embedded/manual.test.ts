import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { buildSchema, parse, validate } from 'graphql';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory } from '../support/backend.ts';
import { type Run, watched, whenReady } from '../support/built-server.ts';
import { suiteNeeding } from '../support/needs.ts';

const read = (path: string): string => readFileSync(path, 'utf8');
const docs = readdirSync('docs', { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const pages = ['README.md', 'CONTRIBUTING.md', ...docs];

const matchesIn = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1]);
const blocksOf = (page: string, language: string): string[] =>
  matchesIn(read(page), new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'));
const proseOf = (page: string): string => read(page).replace(/```.*?```/gs, '');
const linksOf = (page: string): string[] => matchesIn(proseOf(page), /\]\((?!https?:)([^)\s]+)\)/g);

test('every GraphQL example is valid, in a block of its own or in a curl command', () => {
  const schema = buildSchema(read('schema/schema.graphql'));
  const inBlocks = pages.flatMap((page) => blocksOf(page, 'graphql'));
  const inCommands = pages.flatMap((page) =>
    matchesIn(read(page), /\/graphql (?:[^\n]|\\\n)*? -d '(.*?)'/gs),
  );
  expect(Math.min(inBlocks.length, inCommands.length)).toBeGreaterThan(1);
  for (const example of [...inBlocks, ...inCommands]) {
    expect(validate(schema, parse(example)).map(String), example).toEqual([]);
  }
});

test('every link leads to a file and a heading that exist, and some link leads to every page', () => {
  const anchorsOf = (page: string): string[] =>
    matchesIn(proseOf(page), /^#+ (.*)/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = pages.flatMap((page) =>
    linksOf(page).map((link) => {
      const [path, anchor] = link.split('#');
      return { page, target: path ? join(dirname(page), path) : page, anchor };
    }),
  );
  const leadsNowhere = ({ target, anchor }) =>
    !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  expect(links.filter(leadsNowhere)).toEqual([]);
  expect(docs.filter((doc) => !links.some(({ page, target }) => target === doc && page !== doc))).toEqual([]);
});

/** The tutorial's commands, each with the output that the page shows after it, if it shows any. */
function tutorialSteps(): { script: string; shown: string }[] {
  const sections = read('docs/tutorial.md').split('```sh\n').slice(1);
  return sections.map((section) => ({
    script: section.split('```')[0],
    shown: matchesIn(section, /```text\n(.*?)```/gs).join(''),
  }));
}

suiteNeeding('the first steps', { bash: ['bash', '--version'], curl: ['curl', '--version'] }, () => {
  test('run as written: the quick start, the recipe for following it, and the tutorial', async () => {
    // A checkout that is already installed and built, and has no data of its own.
    const folder = temporaryDirectory();
    for (const name of readdirSync('.').filter((each) => !each.startsWith('.')))
      symlinkSync(resolve(name), join(folder, name));
    const { PATH, TMPDIR } = process.env;
    const env = { PATH, TMPDIR, HOME: temporaryDirectory(), npm_config_update_notifier: 'false' };
    function terminal(script: string, variables = {}) {
      const options = { cwd: folder, env: { ...env, ...variables }, detached: true };
      const run = watched(spawn('bash', ['-e', '-O', 'expand_aliases', '-c', script], options));
      onTestFinished(async () => {
        if (run.child.exitCode === null) process.kill(-run.child.pid, 'SIGTERM');
        await run.ended;
      });
      return run;
    }
    const [twoCommands, ...steps] = blocksOf('README.md', 'sh');
    const anyPorts = { TENANTRY_PORT: '0', TENANTRY_ROUTER_PORT: '0' };
    const { admin, routerUrl } = await whenReady(terminal(twoCommands.split('\n')[0], anyPorts), anyPorts);
    const onItsPorts = (script: string): string =>
      script.replaceAll('http://127.0.0.1:4000', admin.url).replaceAll('http://127.0.0.1:8888', routerUrl);

    const follower = terminal(onItsPorts(blocksOf('docs/guides/subscriptions.md', 'sh')[0]));
    await expect.poll(() => follower.stdout).toContain('SYNCED');
    const user = terminal(onItsPorts(steps.join('\n')));
    expect(await user.ended, user.stderr).toBe(0);
    expect(user.stdout).toContain('Hello');
    expect(user.stdout).toContain('{"data":{"namespaces":{"nodes":[{"name":"acme","phase":"ACTIVE"}]}}}');
    await expect.poll(() => follower.stdout).toContain('"phase":"ACTIVE"');

    const [alias, ...tutorial] = tutorialSteps();
    let logs: Run | undefined;
    for (const { script, shown } of tutorial) {
      const step = terminal(alias.script + onItsPorts(script));
      if (script.includes('--follow')) logs = step;
      else expect(await step.ended, script + step.stderr).toBe(0);
      // What a step causes may show in the terminal that follows the log.
      await expect.poll(() => step.stdout + (logs?.stdout ?? ''), { message: script }).toContain(shown);
    }
  });
});
