import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tracesOf } from './credentials.ts';
import { Redactor } from './redactor.ts';

const base64 = (text: string) => Buffer.from(text).toString('base64');
const token = 'k3y/Of+the@Realm!9';
const inUrl = encodeURIComponent(token);

function tracesIn(key: string, text: string) {
  const isFile = key.includes('.');
  const [variables, files] = isFile ? [[], [{ key, path: key, text }]] : [[[key, text] as const], []];
  return tracesOf({ name: 'registry', version: '1', variables, files, unused: [] });
}

function redacted(texts: readonly string[], ...pieces: string[]): string {
  const redactor = new Redactor(texts);
  return pieces.map((piece) => redactor.push(piece)).join('') + redactor.end();
}

test.each([
  ['NPM_TOKEN', `${token}\n`],
  ['UV_INDEX_ACME_PASSWORD', token],
  ['PIP_INDEX_URL', `https://deploy-bot:${inUrl}@pkg.example.test/simple`],
  ['PIP_EXTRA_INDEX_URL', `https://a.example.test https://pkg.example.test/simple?token=${inUrl}`],
  [
    'COMPOSER_AUTH',
    JSON.stringify(
      { 'http-basic': { 'pkg.example.test': { username: 'deploy-bot', password: token } } },
      null,
      2,
    ),
  ],
  ['COMPOSER_AUTH', JSON.stringify({ 'github-oauth': { 'pkg.example.test': token } })],
  ['BUNDLE_PKG__EXAMPLE__TEST', `deploy-bot:${inUrl}`],
  ['BUNDLE_PKG__EXAMPLE__ID', `${token}:x-oauth-basic`],
  [
    '.npmrc',
    `registry=https://pkg.example.test/\r\nalways-auth=true\r\n//pkg.example.test/:_authToken="${token}"\r\n`,
  ],
  ['.npmrc', `//pkg.example.test:4873/:_auth=${base64(`deploy-bot:${token}`)}`],
  [
    '.npmrc',
    `//pkg.example.test/:username=deploy-bot\n//pkg.example.test/:_password = ${base64(token)} ; ours`,
  ],
  [
    '.yarnrc.yml',
    `npmScopes:\n  acme:\n    npmRegistryServer: "https://pkg.example.test"\n    npmAuthToken: '${token}'`,
  ],
  ['.yarnrc.yml', `npmAlwaysAuth: true\nnpmAuthIdent: "deploy-bot:${token}"`],
  ['.netrc', `machine pkg.example.test login deploy-bot password ${token}`],
  ['.netrc', `machine pkg.example.test\n  login deploy-bot\n  password ${token}\n`],
  ['pip.conf', `[global]\nindex-url = https://deploy-bot:${inUrl}@pkg.example.test/simple`],
  ['.gitconfig', `[http]\n  extraheader = Authorization: Bearer ${token}`],
])('the credential in %s is found however it is written, and nothing else is: %j', (key, text) => {
  const { inLog, inResult } = tracesIn(key, text);
  const leaks = (content: string) => inResult.some((trace) => content.includes(trace.text));
  const written = [
    token,
    inUrl,
    inUrl.replace('!', '%21'),
    ...['', 'a', 'ab'].map((before) => base64(`${before}${token}.`)),
  ];
  for (const each of written) {
    expect(leaks(each), each).toBe(true);
    expect(redacted(inLog, `(${each})`), each).toMatch(/^\(\w{0,3}\*\*\*[\w=]{0,6}\)$/);
  }
  expect(leaks('https://pkg.example.test/simple deploy-bot true x-oauth-basic')).toBe(false);
});

test.each([
  ['NPM_CONFIG_REGISTRY', 'https://pkg.example.test/0a1b2c3d4e5f6a7b8c9d/npm/'],
  ['NPM_USER', 'deploy-bot-2027-production'],
  ['NODE_ENV', 'production'],
  ['GOPRIVATE', 'git.example.test/acme'],
  ['NEXT_PUBLIC_MAPS_KEY', 'pk0a1b2c3d4e5f6a7b8c9d'],
  ['NPM_PASSWORD', 'password'],
])('%s=%s stays out of the log, and fails no build', (key, value) => {
  const { inLog, inResult } = tracesIn(key, value);
  expect([redacted(inLog, value), inResult]).toEqual(['***', []]);
});

test('a token counts under any name, and a reference to a variable does not', () => {
  expect(tracesIn('FONTS', '0A1B2C3D-4E5F-6A7B').inResult).toContainEqual({
    key: 'FONTS',
    text: '0A1B2C3D-4E5F-6A7B',
  });
  expect(tracesIn('.npmrc', `//pkg.example.test/:_authToken=\${NPM_TOKEN}`).inResult).toEqual([]);
});

test('a secret with too much to search for is refused', () => {
  const lines = Array.from({ length: 101 }, (_, at) => `setting-${at}=1`);
  expect(() => tracesIn('.npmrc', lines.join('\n'))).toThrow('more than 100 lines and credentials');
});

test('texts are hidden wherever the output is cut, even if they overlap', () => {
  const output = `${'.'.repeat(30)}abcdefgh and cdefgh, abcd${'.'.repeat(30)}\nabcdef`;
  const property = fc.property(fc.array(fc.nat(output.length), { maxLength: 60, size: 'max' }), (cuts) => {
    const ends = [...cuts.sort((a, b) => a - b), output.length];
    const pieces = ends.map((end, at) => output.slice(ends[at - 1] ?? 0, end));
    expect(redacted(['abcdef', 'cdefgh'], ...pieces).replace(/\.+/g, '.')).toBe('.*** and ***, abcd.\n***');
  });
  fc.assert(property, { numRuns: 500 });
});

test('a whole line is shown at once, and so is most of an endless one', () => {
  const redactor = new Redactor(['secret']);
  expect([redactor.push('one\nsec'), redactor.push('x'.repeat(100)).length]).toEqual(['one\n', 97]);
});
