// The names that a built checkout offers.
// It sees the checkout as a user does, so it works on any release, however its source is arranged.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import Database from 'libsql';

function* routes(read) {
  for (const [path, methods] of Object.entries(JSON.parse(read('schema/openapi.json')).paths))
    for (const method of Object.keys(methods)) yield `route ${method.toUpperCase()} ${path}`;
}

function* exported(read, exports) {
  for (const [entry, { types }] of Object.entries(exports)) {
    yield `export ${entry}`;
    const declarations = types ? read(types) : '';
    for (const [, list, single] of declarations.matchAll(
      /^export (?:type )?\{(.*?)\}|^export (?:declare )?\w+ (\w+)/gms,
    ))
      for (const name of list?.match(/\w+(?=\s*(,|$))/g) ?? [single]) yield `export ${entry} ${name}`;
  }
}

/** Follows `--help` from command to command. It relies only on each command and flag starting a line. */
async function* commands(helpOf, words = []) {
  const name = words.join(' ');
  const { code, stdout: help } = await helpOf(words);
  // Words that are no command get an error, or the help of their parent.
  if (code !== 0 || !help.includes(`tenantry ${name}`)) return;
  if (name) yield `command ${name}`;

  for (const [text, list] of help.matchAll(/^[ \t]*((?:-\w, )?--[a-z\d-]+).*(?:\n(?![ \t]*-).*)*/gm)) {
    const flags = list.split(', ');
    if (name === 'serve')
      for (const variable of text.match(/[A-Z][A-Z\d_]+/g) ?? []) yield `setting ${flags.at(-1)} ${variable}`;
    else if (name) for (const flag of flags) yield `command ${name} ${flag}`;
  }
  for (const [, more] of help.matchAll(/^[ \t]+([a-z-]+(?: [a-z-]+)?)(?= {2}| [<[]|\||$)/gm))
    if (!/^(-|help$)/.test(more)) yield* commands(helpOf, [...words, ...more.split(' ')]);
}

/** The labels and annotations that a server stores for a tenant with a function, and for one that fails. */
async function markers({ createLogger, readConfig, startApp }, dataDir) {
  const failure = 'This tenant is meant to fail.';
  const part = {
    name: 'failing',
    add: async ({ name }) => (name === 'broken' ? Promise.reject(new Error(failure)) : undefined),
    remove: async () => {},
  };
  const config = readConfig({ TENANTRY_DATA_DIR: dataDir, TENANTRY_PORT: '0', TENANTRY_ROUTER_PORT: '0' });
  const app = await startApp(config, { log: await createLogger('silent'), subscribers: [part] });
  const database = new Database(join(dataDir, 'tenantry.db'));
  const stored = () => database.prepare('SELECT body FROM objects').all();
  try {
    await app.readiness.whenStarted;
    const query = `mutation {
      broken: onboardTenant(input: { name: "broken" }) { __typename }
      onboardTenant(input: { name: "acme", wait: true }) { __typename }
      createFunction(input: { namespace: "acme", name: "hello", language: NODEJS, code: "module.exports = () => 1" }) {
        __typename
      }
    }`;
    const headers = { authorization: `Bearer ${app.adminToken}`, 'content-type': 'application/json' };
    await fetch(`${app.urls.api}/graphql`, { method: 'POST', headers, body: JSON.stringify({ query }) });
    // A tenant's failure is written in the background.
    const signal = AbortSignal.timeout(30_000);
    while (!stored().some(({ body }) => body.includes(failure))) await pause(20, undefined, { signal });
    return stored().flatMap(({ body }) => {
      const { labels = {}, annotations = {} } = JSON.parse(body).metadata;
      return [
        ...Object.keys(labels).map((key) => `label ${key}`),
        ...Object.keys(annotations).map((key) => `annotation ${key}`),
      ];
    });
  } finally {
    database.close();
    await app.stop();
  }
}

/** `library` is what the checkout exports. `helpOf` takes a command's words, and gives its help's `code` and `stdout`. */
export async function listNames(checkout, library, helpOf) {
  const read = (path) => readFileSync(join(checkout, path), 'utf8');
  const names = [...routes(read), ...exported(read, JSON.parse(read('package.json')).exports)];
  for await (const name of commands(helpOf)) names.push(name);
  const dataDir = mkdtempSync(join(tmpdir(), 'tenantry-names-'));
  try {
    return [...new Set([...names, ...(await markers(library, dataDir))])].sort();
  } finally {
    rmSync(dataDir, { recursive: true });
  }
}
