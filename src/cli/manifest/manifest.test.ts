import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../test/support/cli.ts';
import { sha256 } from '../../lib/hash.ts';
import { wantedShape } from '../../manifests/wanted.ts';
import { readManifest } from './index.ts';

const code = 'module.exports = async () => ({ status: 200 });\n';

function shellIn(cwd: string, env: Record<string, string> = {}, input = '') {
  const [stdin, stdout] = [new PassThrough().end(input), new PassThrough()];
  return { env, cwd, stdin, stdout, stderr: stdout, signal: new AbortController().signal };
}

async function read(manifest: string | Buffer, files: Record<string, string> = {}, env = {}) {
  const at = writeFiles({ 'tenantry.yaml': manifest, 'hello.js': code, ...files });
  const result = await readManifest(shellIn(at('.'), env), 'tenantry.yaml', async () => 'own');
  expect(wantedShape.parse(result.wanted)).toEqual(result.wanted);
  return result;
}

test('files are read from beside the manifest, and the server is told only digests of code and secrets', async () => {
  const at = writeFiles({
    'ops/tenantry.yaml': `name: shop
functions:
  hello: { path: ..\\src\\hello.js, variablesFile: stage.env, variables: { B: mine } }
  web: { image: example/web, port: 80 }
secrets:
  db: { password: { variable: PASSWORD }, key: { file: key.pem } }
configMaps:
  site: { title: Shop, page: { file: page.html } }
routes:
  split: { functions: { hello: 90, web: 10 } }
`,
    'ops/stage.env': 'A=1\nB=2\n',
    'ops/key.pem': 'KEY\n',
    'ops/page.html': '<p>',
    'src/hello.js': code,
  });
  const manifest = await readManifest(
    shellIn(at('.'), { PASSWORD: 'pässword' }),
    'ops/tenantry.yaml',
    async () => 'own',
  );
  expect(manifest.wanted).toEqual({
    name: 'shop',
    tenants: {
      own: {
        functions: {
          hello: { language: 'NODEJS', codeDigest: sha256(code), variables: { A: '1', B: 'mine' } },
          web: { image: 'example/web', port: 80 },
        },
        secrets: {
          db: {
            password: { sha256: sha256('pässword'), bytes: 9 },
            key: { sha256: sha256('KEY\n'), bytes: 4 },
          },
        },
        configMaps: { site: { title: 'Shop', page: '<p>' } },
        routes: {
          split: {
            functions: [
              { name: 'hello', weight: 90 },
              { name: 'web', weight: 10 },
            ],
          },
        },
      },
    },
  });
  expect(manifest.codeOf('own', 'hello')).toMatchObject({
    location: at('src/hello.js'),
    path: '../src/hello.js',
  });
  expect(manifest.secretValue('own', 'db', 'key')).toBe('KEY\n');
  const describe = (...path: string[]) =>
    manifest.describe({ path: ['tenants', 'own', ...path], message: 'No.' });
  expect(describe('functions', 'web', 'port')).toBe('ops/tenantry.yaml:4:30: No.');
  expect(describe('functions', 'web', 'memory')).toBe('ops/tenantry.yaml:4:3: No.');
});

test('standard input has paths that start from the current folder', async () => {
  const at = writeFiles({ 'hello.js': code });
  const input = 'tenants: { acme: { functions: { a: { path: hello.js }, b: { path: ./hello.js } } } }';
  const manifest = await readManifest(shellIn(at('.'), {}, input), '-', () => expect.unreachable());
  expect(manifest.codeOf('acme', 'b')).toBe(manifest.codeOf('acme', 'a'));
  expect(manifest.describe({ path: ['tenants', 'acme'], message: 'No.' })).toBe('<stdin>:1:12: No.');
  expect((await read('functions: { a: { path: hello.js } }')).codeOf('own', 'a')?.language).toBe('NODEJS');
});
