import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { expect, test } from 'vitest';
import { readConfig } from '../settings/index.ts';
import { TrustedProxies } from './forwarding.ts';

const { trustedProxies = [] } = readConfig({ TENANTRY_TRUSTED_PROXIES: '10.0.0.0/24, 10.9.9.9,fd00:4::/64' });

const tenantsPod = '10.0.0.99';

function settled(remoteAddress: string, given: IncomingHttpHeaders): IncomingHttpHeaders {
  const headers = { host: 'inner:8888', ...given };
  new TrustedProxies(trustedProxies, (address) => address === tenantsPod).settle({
    headers,
    socket: { remoteAddress } as Socket,
  });
  return headers;
}

test.each([
  ['192.0.2.1', '198.51.100.7', '192.0.2.1'],
  ['::ffff:192.0.2.1', '198.51.100.7', '192.0.2.1'],
  ['10.0.1.1', '198.51.100.7', '10.0.1.1'],
  [tenantsPod, '198.51.100.7', tenantsPod],
  ['10.0.0.1', `198.51.100.7, ${tenantsPod}`, `${tenantsPod}, 10.0.0.1`],
  ['10.0.0.1', undefined, '10.0.0.1'],
  ['::ffff:10.0.0.1', '198.51.100.7', '198.51.100.7, 10.0.0.1'],
  ['fd00:4::1', '2001:db8::7', '2001:db8::7, fd00:4::1'],
  ['10.0.0.1', '203.0.113.1, 10.0.0.2, 198.51.100.7,10.9.9.9', '198.51.100.7, 10.9.9.9, 10.0.0.1'],
  ['10.0.0.1', '198.51.100.7:5000', '198.51.100.7, 10.0.0.1'],
  ['10.0.0.1', '[2001:db8::7]:5000', '2001:db8::7, 10.0.0.1'],
  ['10.0.0.1', '198.51.100.7, <script>', '10.0.0.1'],
])('from %s, X-Forwarded-For %s becomes %s', (peer, told, believed) => {
  expect(settled(peer, { 'x-forwarded-for': told })).toMatchObject({
    'x-forwarded-for': believed,
    'x-real-ip': believed.split(',')[0],
  });
});

test.each<[IncomingHttpHeaders, string]>([
  [{}, 'for=10.0.0.1;host="inner:8888";proto=http'],
  [
    {
      'x-forwarded-for': '2001:db8::7',
      'x-forwarded-proto': 'WSS',
      forwarded: 'for=203.0.113.1;host=forged',
    },
    'for="[2001:db8::7]";host="inner:8888";proto=https',
  ],
  [
    {
      'x-forwarded-for': '192.0.2.1',
      'x-forwarded-host': 'forged, outer',
      'x-forwarded-proto': 'https, http',
    },
    'for=192.0.2.1;host=outer;proto=http',
  ],
  [
    { 'x-forwarded-for': '192.0.2.1, 10.9.9.9', 'x-forwarded-host': 'forged, outer, middle' },
    'for=192.0.2.1;host=outer;proto=http',
  ],
  [
    { forwarded: 'for=203.0.113.1;host="forged, For="[2001:db8::7]:80";Proto=https;host="outer:8443"' },
    'for="[2001:db8::7]";host="outer:8443";proto=https',
  ],
  [
    { 'x-forwarded-host': 'a";for=b', 'x-forwarded-proto': 'javascript' },
    'for=10.0.0.1;host="a\\";for=b";proto=http',
  ],
])("a trusted proxy's %j is read as %s", (told, forwarded) => {
  expect(settled('10.0.0.1', told).forwarded).toBe(forwarded);
});

test.each(['proxy.example', '10.0.0.0/33', '10.0.0.1:80', 'fd00::/129'])(
  '%s is no trusted proxy',
  (entry) => {
    expect(() => readConfig({ TENANTRY_TRUSTED_PROXIES: entry })).toThrow(
      /TENANTRY_TRUSTED_PROXIES: expected IP addresses or blocks/,
    );
  },
);
