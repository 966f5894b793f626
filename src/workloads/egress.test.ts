import { expect, test } from 'vitest';
import { isPrivate, parseOpening } from './egress.ts';
import { registryHosts } from './url-hosts.ts';

test.each([
  ['10.0.0.5', '10.0.0.5/32'],
  ['10.0.0.5:5432', '10.0.0.5/32', 5432],
  ['10.1.240.0/20:443', '10.1.240.0/20', 443],
  ['0.0.0.0/0', '0.0.0.0/0'],
  ['LocalHost:80', '127.0.0.1/32', 80],
  ['fd00::5', 'fd00::5/128'],
  ['fd00::5:5432', 'fd00::5:5432/128'],
  ['[FD00:0::5]:5432', 'fd00::5/128', 5432],
  ['[fd12:3456:7800::/40]:443', 'fd12:3456:7800::/40', 443],
  ['64:ff9b::10.1.0.0/112', '64:ff9b::a01:0/112'],
  ['::/0', '::/0'],
])('%s opens %s', (text, range, port = undefined) => {
  expect(parseOpening(text)).toEqual({ range, port });
});

test.each([
  ...['', 'db.example.com', '10.0.0', '10.0.0.0/33', '10.0.0.5:0', '10.0.0.5:65536'],
  ...['fd00::/129', 'fd00::/8:443', '[fd00::5', 'fd00:::5', 'fe80::1%eth0', '::ffff:10.0.0.5'],
])('"%s" is no opening', (text) => {
  expect(parseOpening(text)).toBeUndefined();
});

test('an address is private unless it is public or on loopback', () => {
  const closed = ['10.0.0.5', '172.31.255.255', '168.63.129.16', 'fd12::5', 'fe80::1', '64:ff9b::a00:5'];
  const others = ['172.32.0.0', '203.0.113.9', '2001:db8::9', '64:ff9b::cb00:7109', '127.0.0.1', '::1'];
  expect([...closed, ...others].filter(isPrivate)).toEqual(closed);
});

test("a build's variables name each registry and proxy by its host and port", () => {
  const variables = {
    PIP_INDEX_URL: 'https://reader:secret@pypi.corp/simple',
    npm_config_registry: 'http://[fd00::7]:4873/@scope',
    GOPROXY: 'go.corp,direct',
    HTTPS_PROXY: 'proxy.corp:3128',
    NO_PROXY: 'http://near.corp',
  };
  expect(registryHosts(Object.entries(variables))).toEqual([
    { host: 'pypi.corp', port: 443 },
    { host: 'fd00::7', port: 4873 },
    { host: 'go.corp', port: 443 },
    { host: 'proxy.corp', port: 3128 },
  ]);
});
