// A server whose PostgreSQL is stopped, hangs, or is not what its URL says.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { steadyCalls } from '../support/gate.ts';
import { suiteNeeding } from '../support/needs.ts';
import { postgresqlNeeds, sharedPostgresql } from '../support/postgresql.ts';
import { startServer } from '../support/server.ts';
import { follow, makeNamespace, phasesOf, reaches } from '../support/tenants.ts';
import { callsBilled } from '../support/usage.ts';
import { sized } from './support/plan.ts';

const unavailable = [
  { code: 'UNAVAILABLE', message: 'The history store cannot be reached. Try again later.' },
];

suiteNeeding('PostgreSQL', { ...postgresqlNeeds, openssl: ['openssl', 'version'] }, () => {
  const postgresql = sharedPostgresql();
  const serverOn = (TENANTRY_DATABASE_URL: string, more = {}) =>
    startServer({ settings: { TENANTRY_DATABASE_URL }, ...more });
  const problemOf = async ({ admin }) => (await admin.send(op.HistoryHealthDocument)).history.problem;

  test('while it is stopped, calls and urgent changes go on, and afterwards all is recorded', async () => {
    const server = await serverOn(await postgresql.newDatabase());
    const { admin } = server;
    for (const name of ['acme', 'abuser']) await admin.onboard(name);
    const { url } = await admin.deploy({
      namespace: 'acme',
      name: 'f',
      code: answering('console.log("hi")'),
    });
    const { created } = await admin.change(op.CreateTenantTokenDocument, {
      namespace: 'abuser',
      name: 'leaked',
    });
    const calls = steadyCalls(url, 2, 10);

    await postgresql.stop();
    const stoppedAt = performance.now();
    expect(await admin.refusals(op.OnboardTenantDocument, { name: 'refused' })).toMatchObject(unavailable);
    await admin.change(op.SuspendTenantDocument, { name: 'abuser' });
    await admin.change(op.RevokeTenantTokenDocument, { namespace: 'abuser', id: created.token.id });
    await admin.change(op.InvokeFunctionDocument, { namespace: 'acme', name: 'f' });
    const stream = admin.subscribe(op.NamespaceEventsDocument, {});
    await stream.until(({ kind }) => kind === 'SYNCED');
    const labelled = await makeNamespace(server.cluster, 'labelled', true);
    const { cursor } = await stream.until(
      ({ namespace }) => namespace?.name === labelled && namespace.phase === 'ACTIVE',
    );
    expect((await admin.raw(op.TenantFiguresDocument, { name: 'acme' })).errors[0].extensions.code).toBe(
      'UNAVAILABLE',
    );
    expect(await call(`${admin.url}/readyz`)).toEqual({
      status: 200,
      body: expect.stringContaining('The history store cannot be written'),
    });
    await expect
      .poll(() => performance.now() - stoppedAt, { timeout: 70_000 })
      .toBeGreaterThan(sized(60_000, 0));
    await postgresql.start();
    await expect.poll(() => problemOf(server)).toBeNull();
    const answers = await calls.stop();

    await server.restart();
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
    expect(await callsBilled(server.admin)).toBe(answers.length + 1);
    const { nodes } = await server.admin.send(op.AuditLogDocument, { first: 3 });
    expect(nodes.map(({ action, outcome }) => `${action} ${outcome}`)).toEqual([
      'revokeTenantToken OK',
      'suspendTenant OK',
      'onboardTenant UNAVAILABLE',
    ]);
    expect(await server.admin.tenant('refused')).toBeNull();
    expect(
      (await server.admin.send(op.TimelineDocument, { name: 'abuser' })).timeline.nodes[0],
    ).toMatchObject({ kind: 'SUSPENDED', by: 'admin' });
    expect(
      (await server.admin.subscribe(op.NamespaceEventsDocument, { after: cursor }).until(() => true)).kind,
    ).toBe('SYNCED');
  });

  test('a server that starts without it serves calls, and takes over the stored records once it is back', async () => {
    const server = await serverOn(await postgresql.newDatabase());
    await server.admin.onboard('acme');
    const { transitions } = await server.admin.tenant('acme');
    const { url } = await server.admin.deploy({ namespace: 'acme', name: 'f', code: answering('1') });
    const { cursor } = (await follow(server, 'acme')).events.at(-1);

    await server.restart({}, () => postgresql.stop());
    expect((await call(url)).status).toBe(200);
    const labelled = await makeNamespace(server.cluster, 'labelled', true);
    await reaches(server, labelled, 'ACTIVE');
    await postgresql.start();
    await expect.poll(async () => (await server.admin.tenant('acme')).transitions).toEqual(transitions);

    const stream = server.admin.subscribe(op.NamespaceEventsDocument, { after: cursor });
    await expect.poll(() => phasesOf(stream)).toEqual(['DISCOVERED', 'REGISTERING', 'ACTIVE']);
    expect(new Set(stream.events.flatMap(({ namespace }) => namespace?.name ?? []))).toEqual(
      new Set([labelled]),
    );
    expect(await callsBilled(server.admin)).toBe(1);
  });

  test('while it hangs, a mutation is refused and does nothing, and a suspension goes on', async () => {
    const sockets: Socket[] = [];
    const relay = createServer((near) => {
      const far = connect(postgresql.port, postgresql.host);
      for (const socket of [near, far])
        sockets.push(socket.on('error', () => {}).on('close', () => [near.destroy(), far.destroy()]));
      near.pipe(far).pipe(near);
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    onTestFinished(() => void relay.close());
    const url = Object.assign(new URL(await postgresql.newDatabase()), { port: relay.address().port });
    const server = await serverOn(url.href);
    await server.admin.onboard('acme');

    for (const socket of sockets) socket.pause();
    const [refused] = await Promise.all([
      server.admin.refusals(op.OnboardTenantDocument, { name: 'refused' }),
      server.admin.change(op.SuspendTenantDocument, { name: 'acme' }),
    ]);
    expect([refused, await problemOf(server)]).toMatchObject([
      unavailable,
      expect.stringContaining('has not answered for 5 s'),
    ]);
    for (const socket of sockets) socket.resume();
    await expect.poll(() => problemOf(server)).toBeNull();
    const { nodes } = await server.admin.send(op.AuditLogDocument, {});
    expect(nodes.map(({ tenant, outcome }) => `${tenant} ${outcome}`).sort()).toEqual([
      'acme OK',
      'acme OK',
      'refused UNAVAILABLE',
    ]);
  });

  test('it is reached with TLS as the URL asks, and a URL that cannot work stops the start with the cause', async () => {
    const url = await postgresql.newDatabase();
    async function outcomeOf(databaseUrl: string): Promise<string> {
      const { app } = await serverOn(databaseUrl, { ready: false });
      const encrypted = async () => {
        const query =
          "select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'tenantry'";
        await expect.poll(() => postgresql.query(url, query)).toHaveLength(1);
        return (await postgresql.query(url, query))[0].ssl ? 'encrypted' : 'plain';
      };
      const outcome = await Promise.race([
        app.readiness.whenStarted.then(encrypted),
        app.failed.then(({ message }) => message),
      ]);
      await app.stop();
      expect(outcome).not.toContain('the-password');
      return outcome;
    }
    const certificate = (name: string, address: string) => {
      const [key, crt] = ['key', 'crt'].map((ending) => join(postgresql.folder, `${name}.${ending}`));
      const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=IP:${address}`];
      const algorithm = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];
      execFileSync(
        'openssl',
        ['req', '-x509', '-nodes', ...algorithm, ...subject, '-keyout', key, '-out', crt],
        { stdio: 'ignore' },
      );
      return { crt, settings: ['ssl=on', `ssl_cert_file=${crt}`, `ssl_key_file=${key}`] };
    };
    const [right, misnamed] = [certificate('right', postgresql.host), certificate('misnamed', '127.0.0.2')];
    /** Each start is a new installation, so each needs a database of its own. */
    const withQuery = async (query: string) => outcomeOf(`${await postgresql.newDatabase()}?${query}`);

    expect(await outcomeOf(url.replace('the-password', 'wrong'))).toContain('password authentication failed');
    expect(await outcomeOf(`${url}_typo`)).toMatch(/Cannot use the history in .* does not exist/);
    expect(await withQuery('sslmode=require')).toContain('does not support SSL');
    await postgresql.stop();
    await postgresql.start(right.settings);
    expect(await withQuery('sslmode=disable')).toBe('plain');
    expect(await withQuery('sslmode=require')).toBe('encrypted');
    expect(await withQuery(`sslmode=verify-full&sslrootcert=${right.crt}`)).toBe('encrypted');
    expect(await withQuery('sslmode=verify-full')).toContain('self-signed certificate');
    expect(await withQuery('sslmode=verify-full&sslrootcert=/no/such/file')).toContain('/no/such/file');
    await postgresql.stop();
    await postgresql.start(misnamed.settings);
    expect(await withQuery(`sslmode=verify-full&sslrootcert=${misnamed.crt}`)).toContain('does not match');
    expect(await withQuery(`sslmode=verify-ca&sslrootcert=${misnamed.crt}`)).toBe('encrypted');
  });
});
