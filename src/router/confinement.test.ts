import { describe, expect, test } from 'vitest';
import type { Headers } from '../calls/headers.ts';
import { type Confinement, ownOrigin, sharedOrigin, trustedOrigin } from './confinement.ts';
import { TenantHosts } from './tenant-hosts.ts';

function confined(confinement: Confinement, answer: Headers, url = '/acme/f'): Headers {
  const headers = { ...answer };
  confinement.confine(headers, 'acme', url);
  return headers;
}

const cookieAfter = (confinement: Confinement, cookie: string, url?: string): string =>
  String(confined(confinement, { 'set-cookie': cookie }, url)['set-cookie']);

describe('on a shared origin', () => {
  const shared = sharedOrigin('');

  test.each([
    ['a=1; HttpOnly', 'a=1; HttpOnly'],
    ['a=1; Secure; Path=/; Domain=example.com', 'a=1; Path=/acme; Secure'],
    ['a=1;\tpAtH = /rival ;DOMAIN\t=.example.com', 'a=1; Path=/acme'],
    ['a=1; Path=/acme/app', 'a=1; Path=/acme/app'],
    ['a=1; Path=/acme/app; Path=/', 'a=1; Path=/acme'],
    ['a=1; Path=/acme-2', 'a=1; Path=/acme'],
    ['a=1; Path', 'a=1; Path=/acme'],
    ['a=1; Path=/acme/../rival', 'a=1; Path=/acme'],
    ['a=1; Path=/acme/%2E./rival', 'a=1; Path=/acme'],
    [`a=1; Path=/acme/${'x'.repeat(1024)}`, 'a=1; Path=/acme'],
    ['a="1; Path=/; b"', 'a="1; Path=/acme; b"'],
    ['path=/; Path=/', 'path=/; Path=/acme'],
  ])('the cookie %.40s stays below the prefix', (cookie, expected) => {
    expect(cookieAfter(shared, cookie)).toBe(expected);
  });

  test.each(['/acme', '/acme?to=/acme/', '/login', '/rival/login'])(
    'so does a cookie with no path that is set at %s',
    (url) => expect(cookieAfter(shared, 'a=1', url)).toBe('a=1; Path=/acme'),
  );

  test("the prefix follows the path of the router's URL", () => {
    expect(cookieAfter(sharedOrigin('/fn'), 'a=1; Path=/')).toBe('a=1; Path=/fn/acme');
  });

  test('a function gets cookies only below its prefix', () => {
    const urls = ['/acme', '/acme?x', '/acme/f', '/acme-2/f', '/rival/login', '/rival/../acme/f'];
    expect(urls.filter((url) => shared.passesCookies('acme', url))).toEqual(urls.slice(0, 3));
  });

  test('an answer keeps CORS and its own policy, and loses what would last beyond itself', () => {
    const answer = confined(shared, {
      'access-control-allow-origin': '*',
      'content-security-policy': 'sandbox allow-same-origin',
      'www-authenticate': ['Bearer scope="basic"', 'BASIC realm="rival"'],
      'clear-site-data': '"*"',
      'service-worker-allowed': '/',
      'strict-transport-security': 'max-age=0',
    });
    expect(answer).toEqual({
      'access-control-allow-origin': '*',
      'content-security-policy': [
        expect.stringMatching(/^sandbox allow-scripts/),
        'sandbox allow-same-origin',
      ],
      'www-authenticate': ['Bearer scope="basic"', 'Basic realm="acme"'],
    });
  });
});

describe("on a tenant's own origin", () => {
  test('a cookie loses only its domain', () => {
    expect(cookieAfter(ownOrigin, 'a=1; domain = .apps.test; Path=/; Domain=test')).toBe('a=1; Path=/');
  });

  test.each([
    ['"*"', ['"cache","storage"']],
    ['"storage", "cookies"', ['"storage"']],
    ['"cookies"', undefined],
  ])("Clear-Site-Data: %s spares its neighbours' cookies", (types, left) => {
    expect(confined(ownOrigin, { 'clear-site-data': types })['clear-site-data']).toEqual(left);
  });
});

test("where tenants trust each other, a cookie loses only a domain that would reach tenants' hosts", () => {
  const trusted = trustedOrigin(new TenantHosts('apps.example.net', []));
  const domains = ['.Example.com', 'apps.example.net', '.EXAMPLE.net', 'example.net.', '%65xample.net'];
  expect(domains.map((domain) => cookieAfter(trusted, `a=1; Path=/; Domain=${domain}`))).toEqual([
    'a=1; Path=/; Domain=.Example.com',
    ...Array(4).fill('a=1; Path=/'),
  ]);
});
