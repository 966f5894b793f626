// Each server here runs on a machine of its own, made of namespaces, where stand-ins listen on every address tried.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { firewallRules } from '../../src/workloads/processes/sandbox/firewall.ts';
import * as op from '../generated/operations.ts';
import { Api } from '../support/api.ts';
import { adminToken } from '../support/backend.ts';
import { built, builtBy } from '../support/builds.ts';
import { watched } from '../support/built-server.ts';
import { suiteNeeding } from '../support/needs.ts';
import { bubblewrap } from '../support/process-workloads.ts';
import { cutAtDepth, relay as relayCode } from '../support/siblings.ts';

const namespace = 'acme';

async function serverOnItsOwnMachine(user: number, variables: Record<string, string>) {
  const folder = mkdtempSync('/tmp/tenantry-');
  const namespaces = ['--net', '--mount', '--pid', '--mount-proc', '--kill-child'];
  const script = [resolve('test/support/neighbourhood/enter.sh'), folder, String(user), resolve('.')];
  const env = {
    PATH: process.env.PATH,
    TENANTRY_ADMIN_TOKEN: adminToken,
    TENANTRY_WARM_HOSTS: '0',
    ...variables,
  };
  const run = watched(
    spawn('unshare', [...namespaces, 'sh', ...script, dirname(dirname(process.execPath))], { env }),
  );
  const relay = createServer((socket) =>
    pipeline(socket, connect(join(folder, 'api.sock')), socket, () => {}),
  );
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    relay.close();
    run.child.kill('SIGKILL');
    await run.ended;
    rmSync(folder, { recursive: true });
  });
  await expect.poll(() => run.stderr).toContain('"msg":"ready"');
  const admin = new Api(`http://127.0.0.1:${relay.address().port}`, adminToken);
  await admin.onboard(namespace);
  const ask = async (name: string, body = '') =>
    (
      await fetch(`${admin.url}/fn/${namespace}/${name}`, { method: 'POST', headers: admin.headers, body })
    ).text();
  return {
    admin,
    ask,
    /** Who answers each of the ways, which are the keys. */
    async answers(ways: Record<string, string>) {
      await admin.deploy({ namespace, name: 'probe', code: probe, methods: ['POST'] });
      return JSON.parse(await ask('probe', Object.keys(ways).join('\n')));
    },
  };
}

/** A way is "HOST PORT", perhaps after "udp" or "bound", or else "abstract". */
const reach = `const { spawnSync } = require('node:child_process');
  const python = \`import socket, sys
for way in sys.argv[1:]:
    *how, host, port = (way + ' 0' if way == 'abstract' else way).split()
    link = socket.socket(socket.AF_UNIX if way == 'abstract' else socket.AF_INET, socket.SOCK_DGRAM if 'udp' in how else socket.SOCK_STREAM)
    link.settimeout(20)
    if 'bound' in how: link.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b'tap0')
    if 'udp' in how: link.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    try:
        link.connect(chr(0) + 'x' * 107 if way == 'abstract' else (host, int(port)))
        if 'udp' in how: link.send(b'?')
        print(link.recv(20).decode())
    except (ConnectionRefusedError, PermissionError): print('closed')
    except OSError as error: print(error)\`;
  const reach = (ways) => {
    const lines = String(spawnSync('/usr/bin/python3', ['-c', python, ...ways]).stdout).split('\\n');
    return Object.fromEntries(ways.map((way, index) => [way, lines[index]]));
  };`;
const probe = `${reach} module.exports = ({ request }) => ({ status: 200, body: JSON.stringify(reach(request.body.split('\\n'))) });`;

const publicWays = {
  '203.0.113.2 7001': 'outside',
  'example.test 7001': 'outside',
  'udp 203.0.113.2 7001': 'outside',
};
const privateHosts = ['10.0.2.2', '10.9.0.2', '172.16.9.2', '192.168.9.2', '100.64.9.2', 'private.test'];
const machineHosts = ['localhost', '0.0.0.0', 'host.tenantry.internal', '203.0.113.1'];
const each = (hosts: string[], answer: string, how = '') =>
  Object.fromEntries(hosts.map((host) => [`${how}${host} 7001`, answer]));

const needs = {
  ...bubblewrap,
  root: ['unshare', '--net', '--mount', 'ip', 'link', 'add', 'type', 'veth'],
  slirp4netns: ['slirp4netns', '--version'],
  nftables: ['nft', '--version'],
  'Python 3': ['/usr/bin/python3', '--version'],
};

suiteNeeding("the sandbox's network", needs, () => {
  describe.each([
    ['root', 0],
    ['an ordinary user', 65534],
  ])('under a server that runs as %s', (_name, user) => {
    test('leads only to public addresses, and a function that is refused is told why', async () => {
      const { admin, answers } = await serverOnItsOwnMachine(user, { TENANTRY_SANDBOX: 'required' });
      const ways = {
        ...publicWays,
        ...each([...privateHosts, ...machineHosts, '192.0.0.3', '192.0.0.4'], 'closed'),
        ...each(['10.9.0.2', 'host.tenantry.internal', '203.0.113.1', '255.255.255.255'], 'closed', 'udp '),
        ...each(['10.9.0.2', 'host.tenantry.internal'], 'closed', 'bound '),
        'bound udp 255.255.255.255 7001': 'closed',
        abstract: 'closed',
      };
      expect(await answers(ways)).toEqual(ways);
      const logs = `{ function(namespace: "acme", name: "probe") { logs { text } } }`;
      await expect
        .poll(async () => JSON.stringify(await admin.send(logs)))
        .toContain('TENANTRY_EGRESS_ALLOW');

      const code = `await new Promise((resolve, reject) => net.connect(7001, resolve).on('error', reject)); import net from 'node:net'`;
      expect(
        await admin.refusals(op.UpdateFunctionDocument, { namespace, name: 'probe', code }),
      ).toMatchObject([{ message: expect.stringMatching(/ECONNREFUSED.*TENANTRY_EGRESS_ALLOW/s) }]);
    });

    test("leads to what is opened and no further, and a build's also to its registry and proxy", async () => {
      const { admin, ask, answers } = await serverOnItsOwnMachine(user, {
        TENANTRY_EGRESS_ALLOW: 'localhost:7001, 10.9.0.0/24, 10.0.2.2, 172.16.9.2:7002, 192.0.0.0/16',
        npm_config_registry: 'http://localhost:7003/npm',
        HTTPS_PROXY: 'private.test:7002',
      });
      const ofFunctions = {
        ...publicWays,
        'host.tenantry.internal 7001': 'machine',
        'localhost 7001': 'closed',
        ...each(['10.9.0.2', '10.0.2.2'], 'outside'),
        ...each(['10.9.1.2', '172.16.9.2', 'private.test', '203.0.113.1', '192.0.0.3'], 'closed'),
        '172.16.9.2 7002': 'outside',
        'host.tenantry.internal 7002': 'closed',
        'bound 127.0.0.1 7002': 'closed',
        'localhost 7003': 'closed',
        'private.test 7002': 'closed',
      };
      expect(await answers(ofFunctions)).toEqual(ofFunctions);

      const ofBuilds = { ...ofFunctions, 'localhost 7003': 'machine', 'private.test 7002': 'outside' };
      const script = `${reach} require('node:fs').writeFileSync('found.json', JSON.stringify(reach(${JSON.stringify(Object.keys(ofBuilds))})))`;
      const handler = `module.exports = () => ({ status: 200, body: JSON.stringify(require('./found.json')) })`;
      await admin.change(op.CreateFunctionDocument, {
        namespace,
        name: 'made',
        language: 'NODEJS',
        methods: ['POST'],
        ...builtBy(script, handler),
      });
      expect(await built(admin, namespace, 'made')).toMatchObject({ status: 'READY' });
      expect(JSON.parse(await ask('made'))).toEqual(ofBuilds);
    });
  });

  test("lets a function call its siblings, and opens none of the server's other ports for that", async () => {
    const { admin, ask, answers } = await serverOnItsOwnMachine(65534, {
      TENANTRY_SANDBOX: 'required',
      TENANTRY_WARM_HOSTS: '1',
    });
    for (const name of ['a', 'b'])
      await admin.deploy({ namespace, name, code: relayCode, methods: ['POST'], public: false });
    expect(await ask('a?via=b,a')).toBe('2');
    expect(await ask('a?loop=b,a')).toEqual(cutAtDepth.body);
    const { port } = new URL(JSON.parse(await ask('a?access')).url);
    const ways = {
      'host.tenantry.internal 4000': 'closed',
      'host.tenantry.internal 8888': 'closed',
      [`localhost ${port}`]: 'closed',
    };
    expect(await answers(ways)).toEqual(ways);
  });

  test('is left open with `all`, which shows that each stand-in answers', async () => {
    const { answers } = await serverOnItsOwnMachine(65534, {
      TENANTRY_EGRESS_ALLOW: 'all',
      TENANTRY_SANDBOX: 'required',
    });
    const ways = {
      ...publicWays,
      ...each(privateHosts, 'outside'),
      ...each(machineHosts, 'machine'),
      abstract: 'machine',
    };
    expect(await answers(ways)).toEqual(ways);
  });
});

test("the clouds' metadata addresses are refused, which is read from the rules and never tried", () => {
  const rules = firewallRules([], [], []).split('\n');
  for (const range of ['169.254.0.0/16', '168.63.129.16/32', '100.64.0.0/10', '192.0.0.0/24'])
    expect(rules).toContain(`ip daddr ${range} goto refuse`);
  expect(rules).toContain('meta nfproto ipv6 goto refuse');
  expect(rules.filter((rule) => rule.endsWith('accept'))).toEqual([
    'oifname "lo" accept',
    'ip daddr 192.0.0.3 meta l4proto { tcp, udp } th dport 53 accept',
  ]);
});
