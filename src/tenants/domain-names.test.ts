import { expect, test } from 'vitest';
import { readDomainName } from './domain-names.ts';

test.each([
  ['Shop.Example.COM', 'shop.example.com'],
  [' shop.example.com.\n', 'shop.example.com'],
  ['https://shop.example.com/', 'shop.example.com'],
  ['Bücher.example', 'xn--bcher-kva.example'],
  ['xn--bcher-kva.example', 'xn--bcher-kva.example'],
  ['例え。テスト。', 'xn--r8jz45g.xn--zckzah'],
  ['straße.example', 'xn--strae-oqa.example'],
  ['1.example', '1.example'],
])('%j is %s', (typed, host) => {
  expect(readDomainName(typed)).toEqual({ host });
});

test.each([
  ['', 'has no host name'],
  ['/shop', 'has no host name'],
  ['shop', 'is not a full name'],
  ['https://example.com/shop', 'has a path'],
  ['example.com?a=1', 'has a path'],
  ['https://example.com:8443', 'has a port'],
  ['ftp://example.com', 'is not a web address'],
  ['*.example.com', 'is a wildcard'],
  ['192.0.2.1', 'is an IP address'],
  ['0xc0.0.2.1', 'is an IP address'],
  ['2001:db8::1', 'is an IP address'],
  ['[2001:db8::1]:80', 'is an IP address'],
  ['a..example', 'is not a host name'],
  ['example.com..', 'is not a host name'],
  ['-a.example', 'is not a host name'],
  ['a_b.example', 'is not a host name'],
  ['a.example b.example', 'is not a host name'],
  ['a.exa\nmple', 'is not a host name'],
  ['%61.example', 'is not a host name'],
  [`${'a'.repeat(64)}.example`, 'over 63 characters'],
  [`${'a.'.repeat(124)}example`, 'the most is 253'],
  ['ü'.repeat(100_000), 'too long'],
])('refusal %#: $1', (typed, cause) => {
  expect(readDomainName(typed)).toEqual({ problem: expect.stringContaining(cause) });
});

test.each(['https://ann:hunter2@example.com', 'ftp://ann:hunter2@example.com'])(
  'the password in %s is not repeated',
  (typed) => {
    expect(readDomainName(typed)).toEqual({ problem: expect.not.stringContaining('hunter2') });
  },
);
