import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { nameProblem } from '../../cluster/names.ts';
import { codeOf } from '../../lib/errors.ts';
import { shellWord } from '../../lib/shell-word.ts';
import { chooseServer, type Server, variableOf } from '../api/connection.ts';
import type { Language } from '../api/generated/operations.ts';
import type { Define } from '../command-table.ts';
import { listFolder } from '../deploy/folder.ts';
import { hasSources, inferLanguage, languages, languageWords, nameFrom } from '../deploy/infer.ts';
import { defaultManifests } from '../deploy/well-known.ts';
import { Failure } from '../failure.ts';
import { unreadable, unwritable } from '../file-failures.ts';
import { manifestFile, manifestSchema, starterFiles } from '../manifest/starter.ts';
import type { Shell } from '../shell.ts';
import { ask } from '../terminal/input.ts';
import { Output } from '../terminal/output.ts';
import { examples } from '../usage.ts';
import { oneOf } from './values.ts';

/** Leaves room for the endings of the manifest's and the schedule's names. */
const maxNameLength = 56;

export const initCommand: Define = (command, shell) =>
  command
    .description(
      'In a folder that has code, it writes a manifest for that code. It needs no server, and overwrites nothing.',
    )
    .argument('[folder]', 'It is made if need be', '.')
    .option(
      '--language <language>',
      `${languageWords}. Default: that of the folder's code, or nodejs`,
      oneOf(languages),
    )
    .option('--name <name>', "The function's name. Default: the folder's")
    .option(
      '-t, --tenant <name>',
      'Name this tenant in the manifest. Otherwise you choose one when you apply it',
    )
    .option('--json', 'Print the result as JSON')
    .addHelpText(
      'after',
      examples('tenantry init shop --language python', 'tenantry init --name shop --tenant acme'),
    )
    .action(async (folder, { tenant, json, ...given }) => {
      const location = resolve(shell.cwd, folder);
      const name = given.name ?? nameFrom(basename(location), folder);
      requireName('--name', nameProblem(name, maxNameLength));
      if (tenant !== undefined) requireName('--tenant', nameProblem(tenant));
      const existing = defaultManifests.find((file) => existsSync(join(location, file)));
      if (existing)
        throw new Failure('failed', `${join(folder, existing)} exists already, and is never overwritten.`);
      const present = await filesIn(location, folder);
      const mayAsk = shell.stdin.isTTY && !json;
      const language =
        given.language ?? languageOf(present, folder) ?? (mayAsk ? await askLanguage(shell) : 'NODEJS');
      const files = await starterFiles({ name, language, tenant, withCode: !hasSources(present, language) });
      const written = await writeMissing(location, folder, files);
      const kept = [...files.keys()].filter((file) => !written.includes(file));

      new Output(shell, () => json).result({ folder: location, name, language, written, kept }, [
        `Wrote ${written.join(', ')} in ${location === shell.cwd ? 'this folder' : folder}.`,
        ...(kept.length > 0 ? [`Kept your ${kept.join(', ')}.`] : []),
        '',
        `To deploy it as the public function ${name}:`,
        ...nextCommands(shell, location, name, tenant).map((line) => `  ${line}`),
      ]);
    });

export const schemaCommand: Define = (command, shell) =>
  command
    .description('With it, an editor completes and checks a manifest. "tenantry init" writes the same file.')
    .addHelpText(
      'after',
      examples(
        'tenantry schema > tenantry.schema.json',
        '# Then begin the manifest with: # yaml-language-server: $schema=tenantry.schema.json',
      ),
    )
    .action(async () => void shell.stdout.write(await manifestSchema()));

function nextCommands(shell: Shell, location: string, name: string, tenant: string | undefined): string[] {
  const folder = relative(shell.cwd, location);
  // With no `cd`, since a folder that is not below this one may be out of a local server's sight.
  const apply = `tenantry apply${folder && ` -f ${shellWord(join(folder, manifestFile).replace(/^-/, './-'))}`}`;
  const invoke = `tenantry fn invoke ${name}`;
  const server = usableServer(shell);
  const serve = server
    ? []
    : ['tenantry serve    # in another terminal. For a server elsewhere: tenantry login URL'];
  if (tenant) return [...serve, apply, `${invoke} --tenant ${tenant}`];
  const isSet = (variable: string) => variableOf(shell, variable) !== undefined;
  // Anyone else is the admin of a local server, which may have no tenant yet.
  if (server && (server.context || ['TENANTRY_TOKEN', 'TENANTRY_TENANT'].some(isSet)))
    return [`${apply}    # an admin adds --tenant NAME to both`, invoke];
  const onboard = 'tenantry tenant onboard acme    # unless you have a tenant';
  return [...serve, onboard, `${apply} --tenant acme`, `${invoke} --tenant acme`];
}

/** The server of commands here, if they have its address and a token. Nothing is sent. */
function usableServer(shell: Shell): Server | undefined {
  try {
    const server = chooseServer(shell, {});
    server.connection();
    return server;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

function requireName(option: string, problem: string | undefined): void {
  if (problem) throw new Failure('usage', `${problem} Give another ${option}.`);
}

async function filesIn(location: string, folder: string): Promise<string[]> {
  try {
    return (await listFolder(location)).entries.map(({ name }) => name);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw codeOf(error) === 'ENOTDIR'
      ? new Failure('failed', `${folder} is not a folder.`)
      : unreadable(folder, error);
  }
}

/** Undefined if the folder has no sign of any. */
function languageOf(files: readonly string[], folder: string): Language | undefined {
  const language = inferLanguage(files);
  if (!language && languages.some((each) => hasSources(files, each)))
    throw new Failure('usage', `Cannot tell the language of the code in ${folder}. Give --language.`);
  return language;
}

async function askLanguage(shell: Shell): Promise<Language> {
  for (;;) {
    const answer = (await ask(shell, `Which language: ${languageWords}? [nodejs] `)).trim().toUpperCase();
    const language = languages.find((each) => each === (answer || 'NODEJS'));
    if (language) return language;
  }
}

/** Returns the names of those that were not there. */
async function writeMissing(location: string, folder: string, files: Map<string, string>): Promise<string[]> {
  await mkdir(location, { recursive: true }).catch((error: unknown) => {
    throw unwritable(folder, error);
  });
  const written: string[] = [];
  for (const [name, content] of files) {
    try {
      await writeFile(join(location, name), content, { flag: 'wx' });
      written.push(name);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw unwritable(join(folder, name), error);
    }
  }
  return written;
}
