// Records a built checkout of a release in a new folder: tsx test/released/record.ts CHECKOUT FOLDER
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { namespaceOfLogin } from '../../src/tenants/logins.ts';
import * as op from '../generated/operations.ts';
import { furnish } from '../support/sample-tenant.ts';
import { zip } from '../support/zip.ts';
import { answerTo, type Exchange, type SavedRequest, type Target } from './exchange.ts';
import { listNames } from './list-names.mjs';
import { shownInManual } from './manual.ts';
import { answering, type Credentials, clientCalls, readsOfStoredData } from './requests.ts';

const [checkout, folder] = process.argv.slice(2);
if (!checkout || !folder) throw new Error('Give a built checkout and a new folder.');
const [main, scratch] = [join(checkout, 'dist/main.js'), mkdtempSync(join(tmpdir(), 'tenantry-record-'))];
const kept = ['tenantry.db', 'tenantry.db-wal', 'admin-token', 'archives'];

function helpOf(words: string[]) {
  const { status, stdout } = spawnSync(process.execPath, [main, ...words, '--help'], {
    encoding: 'utf8',
    env: {},
  });
  return { code: status, stdout };
}

async function withServer<T>(dataDir: string, work: (target: Target) => Promise<T>): Promise<T> {
  const flags = ['--port=0', '--router-port=0', '--demo-auth', `--data-dir=${dataDir}`];
  const env = { PATH: process.env.PATH };
  const child = spawn(process.execPath, [main, 'serve', ...flags], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  try {
    for await (const line of createInterface({ input: child.stderr })) {
      if (!line.includes('"msg":"ready"')) continue;
      child.stderr.resume();
      const adminToken = readFileSync(join(dataDir, 'admin-token'), 'utf8').trim();
      return await work({ ...JSON.parse(line), adminToken });
    }
    throw new Error(`${main} did not start.`);
  } finally {
    child.kill();
    await exited;
  }
}

async function fill(target: Target): Promise<Credentials> {
  const send = async (query: unknown, variables: object) => {
    const { body } = await answerTo(
      { title: '', path: '/graphql', json: { query: String(query), variables } },
      target,
    );
    const [result] = Object.values(body.data ?? {});
    if (!result || result.userErrors?.length > 0) throw new Error(JSON.stringify(body));
    return result;
  };
  const change = (mutation: unknown, input: object) => send(mutation, { input });
  const deploy = (namespace: string, name: string, code: object) =>
    change(op.CreateFunctionDocument, { namespace, name, language: 'NODEJS', public: true, ...code });

  await furnish(change, 'acme');
  const source = zip({
    'package.json': '{ "dependencies": { "local": "file:local" } }',
    'local/package.json': '{ "name": "local", "version": "1.0.0" }',
    'local/index.js': answering('built'),
    'index.js': "module.exports = require('local');",
  });
  await deploy('acme', 'built', { archiveBase64: source.toString('base64') });
  while ((await send(op.FunctionDocument, { namespace: 'acme', name: 'built' })).status === 'BUILDING')
    await pause(100);

  for (const name of ['paused', 'retired']) {
    await change(op.OnboardTenantDocument, { name, wait: true });
    await deploy(name, 'hello', { code: answering(name) });
  }
  await change(op.SuspendTenantDocument, { name: 'paused' });
  await change(op.RetireTenantDocument, { name: 'retired', wait: true });

  const owner = { issuer: 'demo', subject: 'a-demo-login' };
  await change(op.OnboardTenantDocument, { name: namespaceOfLogin(owner), owner, wait: true });
  await deploy(namespaceOfLogin(owner), 'mine', { code: answering('mine'), public: false });

  const token = async (name: string) =>
    (await change(op.CreateTenantTokenDocument, { namespace: 'acme', name, scope: 'READ' })).created;
  const [reader, revoked] = [await token('reader'), await token('revoked')];
  await change(op.RevokeTenantTokenDocument, { namespace: 'acme', id: revoked.token.id });
  return { reader: reader.secret, revoked: revoked.secret, login: owner.subject };
}

async function record(file: string, requests: SavedRequest[], target: Target): Promise<void> {
  const exchanges: Exchange[] = [];
  for (const request of requests) {
    const answer = await answerTo(request, target);
    const text = JSON.stringify(answer);
    exchanges.push({
      ...request,
      varying: request.varying?.filter((key) => text.includes(`"${key}":`)),
      answer,
    });
  }
  writeFileSync(join(folder, file), `[\n${exchanges.map((each) => JSON.stringify(each)).join(',\n')}\n]\n`);
}

try {
  mkdirSync(folder);
  const { exports } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  const library = await import(pathToFileURL(join(checkout, exports['.'].default)).href);
  const names = await listNames(checkout, library, helpOf);
  writeFileSync(join(folder, 'names.txt'), `${shownInManual(checkout, names).join('\n')}\n`);
  cpSync(join(checkout, 'schema/schema.graphql'), join(folder, 'schema.graphql'));

  const credentials = await withServer(scratch, fill);
  for (const name of kept.filter((each) => existsSync(join(scratch, each))))
    cpSync(join(scratch, name), join(folder, 'data', name), { recursive: true });
  await withServer(scratch, async (target) => {
    await record('stored.json', readsOfStoredData(credentials), target);
    await record('calls.json', clientCalls(credentials), target);
  });
} finally {
  rmSync(scratch, { recursive: true });
}
