import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { answering } from '../support/api.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { watched } from '../support/built-server.ts';
import { Cli, failure, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { suiteNeeding } from '../support/needs.ts';

const { server, newTenant } = sharedServerAndCli();

/** `files`, `folders`, or the whole words that are offered. */
async function offers(cli: Cli, line: string) {
  const [kind, ...rests] = (await cli.ok('__complete', '--', `tenantry ${line}`)).trimEnd().split('\n');
  const typed = line.split(' ').at(-1);
  return kind === 'words' ? rests.map((rest) => typed + rest.slice(1).split('\t')[0]).join(' ') : kind;
}

test.each([
  ['log', 'login logout'],
  ['_', ''],
  ['help fn ro', 'rollback'],
  ['nothing ', ''],
  ['fn list --co', '--context'],
  ['fn list ', ''],
  ['fn deploy ', 'files'],
  ['fn deploy --name "a b" --public ', 'files'],
  ['fn deploy a\\ b ', ''],
  ['fn deploy -- -', 'files'],
  ['fn deploy f --language p', 'python php'],
  ['fn deploy f --route ', ''],
  ['fn invoke f ', ''],
  ['fn invoke f --data @', 'files'],
  ['secret set db --file key=', 'files'],
  ['import ', 'files'],
  ['backup --data-dir=', 'folders'],
  ['tenant list --phase=active,f', '--phase=active,failed'],
  ['serve --backend ', 'embedded kubernetes'],
  ['serve --router-p', '--router-port'],
  ['completion ', 'bash zsh fish'],
  ['fn list --tenant ', ''],
])('%j is completed with %j', async (line, expected) => {
  expect(await offers(new Cli(), line)).toBe(expected);
});

test('names come from the saved contexts, and from the server that the command would use', async () => {
  const [{ namespace, cli: admin }, other] = await Promise.all([newTenant(), newTenant()]);
  await server.admin.deploy({ namespace, name: 'hello', code: answering('1'), check: false });
  await admin.ok('plan', 'set', 'pro');
  const cli = new Cli({ HOME: temporaryDirectory() }, { cwd: temporaryDirectory() });
  await cli.fed(server.admin.token, 'login', server.admin.url, '--context', 'prod', '--tenant', namespace);
  expect(await offers(cli, 'context use ')).toBe('prod');
  expect(await offers(cli, 'fn list --context p')).toBe('prod');
  expect((await offers(cli, 'tenant get ac')).split(' ').sort()).toEqual([namespace, other.namespace].sort());
  expect(await offers(cli, 'tenant update x --plan ')).toBe('pro');
  expect(await offers(cli, 'fn logs ')).toBe('hello');
  expect(await offers(cli, `fn logs -t ${other.namespace} `)).toBe('');
  expect(await offers(cli, 'fn logs --data-dir=gone ')).toBe('');
  expect(await cli.run('completion', 'csh')).toEqual(failure(2, 'bash, zsh, fish'));
});

const shells = {
  bash: ['bash --norc', 'eval "$(tenantry completion bash)"'],
  zsh: ['zsh -f', 'autoload -U compinit; compinit -D -u; eval "$(tenantry completion zsh)"'],
  fish: ['fish --no-config', 'tenantry completion fish | source'],
};

for (const [name, [start, setUp]] of Object.entries(shells)) {
  const needs = { [name]: [name, '--version'], "util-linux's script": ['script', '--version'] };
  suiteNeeding(`completion in ${name}`, needs, () => {
    test('Tab completes commands, options, choices, files and folders', async () => {
      const path = writeFiles({ 'my app.js': '', 'data.txt': '', 'database/lock': '', 'bin/.keep': '' });
      symlinkSync(resolve('dist/main.js'), path('bin/tenantry'));
      const env = { PATH: `${path('bin')}:${process.env.PATH}`, HOME: temporaryDirectory(), TERM: 'dumb' };
      const args = ['--quiet', '--command', start, '/dev/null'];
      const terminal = watched(spawn('script', args, { env, cwd: path('.') }));
      const { child } = terminal;
      onTestFinished(() => void child.kill());
      // Until its line editor runs, the terminal itself would take the keys.
      child.stdin.write(`${setUp}; printf '%s-%s\\n' set up\n`);
      await expect.poll(() => terminal.stdout).toContain('set-up');
      // Ctrl-A goes to the start of the line, where printf then shows the words as the shell understands them.
      const line = 'tenantry fn depl\tmy\t--meth\tget,pu\t--language=py\t--data-dir dat\t';
      child.stdin.write(`${line}\x01printf '<%s>' \n`);
      await expect
        .poll(() => terminal.stdout)
        .toMatch(/<fn><deploy><my app.js><--methods><get,put><--language=python><--data-dir><database\/?>/);
      child.stdin.write('exit\n');
      await terminal.ended;
    });
  });
}
