import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parseServeFlags } from '../cli/serve-flags.ts';
import { readConfig } from './index.ts';

const configOf = (variables: Record<string, string>, line = '') =>
  readConfig(variables, parseServeFlags(line.split(' ').filter(Boolean)));

test('the defaults touch no cluster and admit no stranger, whatever else is set', () => {
  expect(configOf({ KUBECONFIG: 'config', TENANTRY_PORT: '' })).toMatchObject({
    backend: 'embedded',
    host: '127.0.0.1',
    port: 4000,
    routerPort: 8888,
    dataDir: resolve('.tenantry'),
    adminToken: undefined,
    demoAuth: false,
  });
});

test.each([
  [{ TENANTRY_PORT: '1' }, '--port 2', { port: 2 }],
  [{}, '--demo-auth --port=2', { demoAuth: true, port: 2 }],
  [{}, '--port 2 --demo-auth', { demoAuth: true }],
  [{ TENANTRY_DEMO_AUTH: 'true' }, '--demo-auth false', { demoAuth: false }],
  [{ FISSION_RESOURCE_NAMESPACES: 'a, b,' }, '', { resourceNamespaces: ['a', 'b'] }],
  [{}, '--public-url https://example.com/api/', { publicUrl: 'https://example.com/api' }],
])('%j with the flags "%s" gives %j', (variables, line, expected) => {
  expect(configOf(variables, line)).toMatchObject(expected);
});

test.each([
  [
    { TENANTRY_PORT: '65536' },
    '',
    'Bad value "65536" for TENANTRY_PORT: expected a whole number from 0 to 65535.',
  ],
  [{}, '--backend docker', 'Bad value "docker" for --backend: expected one of: embedded, kubernetes.'],
  [{ TENANTRY_DEMO_AUTH: 'maybe' }, '', 'Bad value "maybe" for TENANTRY_DEMO_AUTH: expected true or false.'],
  [
    { TENANTRY_ADMIN_TOKEN: 'my secret' },
    '',
    'Bad value for TENANTRY_ADMIN_TOKEN: expected printable ASCII with no spaces.',
  ],
  [
    {},
    '--router-url ftp://x',
    'Bad value "ftp://x" for --router-url: expected a URL such as https://example.com.',
  ],
  [
    {},
    '--backend kubernetes --egress-allow 10.0.0.5,localhost:5432',
    "TENANTRY_EGRESS_ALLOW cannot open localhost on Kubernetes, where that is each pod itself. Give the host's address, or name a namespace in TENANTRY_EGRESS_NAMESPACES.",
  ],
  [
    {},
    '--egress-allow localhost,fd00::5',
    'TENANTRY_EGRESS_ALLOW cannot open IPv6 addresses on the embedded backend, whose sandbox has only IPv4.',
  ],
  [
    {},
    '--egress-allow all,10.0.0.5',
    'Bad value "all,10.0.0.5" for --egress-allow: "all" is not an IP address or range. Give entries such as 10.0.0.5, 10.0.0.0/8 and 10.0.0.5:5432, or only "all".',
  ],
  [
    {},
    '--egress-allow 10.2.3.4/16:443',
    'Bad value "10.2.3.4/16:443" for --egress-allow: 10.2.3.4/16 is ambiguous. Write 10.2.3.4 for the one address, or 10.2.0.0/16 for the whole range.',
  ],
  [
    {},
    '--trusted-proxies fd12:3456:78ff::1/40',
    'Bad value "fd12:3456:78ff::1/40" for --trusted-proxies: fd12:3456:78ff::1/40 is ambiguous. Write fd12:3456:78ff::1 for the one address, or fd12:3456:7800::/40 for the whole range.',
  ],
  [
    {},
    '--egress-namespaces data,*',
    'Bad value "data,*" for --egress-namespaces: "*" is not a valid name: use lower-case letters, digits and hyphens, with no hyphen at either end.',
  ],
  [{}, '--port 8888', 'TENANTRY_PORT and TENANTRY_ROUTER_PORT are both 8888; they must differ.'],
  [{}, '--prot 1', "Unknown option '--prot'. Did you mean --port? See: tenantry serve --help"],
  [{}, '--port', "Option '--port <value>' argument missing. See: tenantry serve --help"],
])('%j with the flags "%s" is refused', (variables, line, message) => {
  expect(() => configOf(variables, line)).toThrow(expect.objectContaining({ message }));
});
