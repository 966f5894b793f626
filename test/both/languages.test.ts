import { afterAll, beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { built, filesIn, npmPackage, serveFile, wheel, zipped } from '../support/builds.ts';
import { conformanceFixture } from '../support/conformance.ts';
import { keepGoCacheOf } from '../support/go-cache.ts';
import { languageImageSettings, loadLanguageImage } from '../support/language-images.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { ...languageImageSettings, TENANTRY_WARM_HOSTS: '1' } });
const namespace = uniqueName('languages');
const slow = { timeout: 300_000 };

beforeAll(() => server.admin.onboard(namespace));

async function deployed(language: string, name: string, input: object): Promise<string> {
  await server.admin.deploy({ namespace, name, language: language.toUpperCase(), ...input });
  const fn = await built(server.admin, namespace, name);
  expect(fn).toMatchObject({ status: 'READY', statusMessage: null });
  return fn.url;
}

const languages = {
  nodejs: {
    needs: { npm: ['npm', '--version'], tar: ['tar', '--version'] },
    dependent: async () => ({
      'package.json': JSON.stringify({
        dependencies: {
          greeting: await serveFile('greeting.tgz', npmPackage('greeting', "module.exports = 'borrowed'")),
        },
      }),
      'index.js': answering("require('greeting')"),
    }),
  },
  python: {
    needs: { 'Python with pip': ['python3', '-m', 'pip', '--version'] },
    dependent: async () => ({
      'requirements.txt': await serveFile(
        'greeting-1.0-py3-none-any.whl',
        wheel('greeting', "text = 'borrowed'"),
      ),
      'main.py': 'import greeting\n\ndef main():\n    return greeting.text\n',
    }),
  },
  go: {
    needs: { Go: ['go', 'version'] },
    dependent: async () => ({
      'go.mod':
        'module example.test/fn\n\ngo 1.21\n\nrequire example.test/greeting v1.0.0\n\nreplace example.test/greeting => ./greeting\n',
      'greeting/go.mod': 'module example.test/greeting\n',
      'greeting/greeting.go': 'package greeting\n\nconst Text = "bor"\n',
      'rest.txt': 'rowed',
      'main.go': `package main

        import ("net/http"; "os"; "example.test/greeting")

        func Handler(w http.ResponseWriter, r *http.Request) {
          rest, _ := os.ReadFile("rest.txt")
          w.Write(append([]byte(greeting.Text), rest...))
        }`,
    }),
  },
  ruby: { needs: { Ruby: ['ruby', '--version'] } },
  php: { needs: { PHP: ['php', '--version'] } },
};

for (const [language, { needs, dependent }] of Object.entries(languages)) {
  suiteNeeding(`${language} functions`, needs, () => {
    beforeAll(() => loadLanguageImage(language), slow.timeout);
    if (language === 'go' && !onKubernetes)
      afterAll(async () =>
        keepGoCacheOf(server.app.dataDir.path, (await server.admin.tenant(namespace)).uid),
      );

    test('the example answers, and the language is listed as available', slow, async () => {
      const url = await deployed(
        language,
        `${language}-example`,
        zipped(filesIn(`examples/functions/${language}`)),
      );
      const response = await fetch(`${url}?name=Ada`);
      expect(await response.json()).toEqual({ hello: 'Ada' });
      const listed = (await server.admin.send(op.LanguagesDocument)).find(
        (each) => each.language === language.toUpperCase(),
      );
      expect(listed).toMatchObject({ available: true, problem: null, version: expect.stringMatching(/\d/) });
    });

    if (language === 'go' && !onKubernetes)
      test("init's starter answers, and reads its secret", slow, async () => {
        const name = 'my-function';
        await server.admin.change(op.SetSecretDocument, {
          namespace,
          name,
          entries: [{ key: 'api-key', value: 'key' }],
        });
        const url = await deployed(language, name, {
          ...zipped(filesIn('examples/starters/go')),
          secrets: [name],
        });
        expect(await (await fetch(`${url}?name=Ada`)).json()).toEqual({
          message: 'Hello, Ada!',
          hasApiKey: true,
        });
      });

    test(
      'it has its variables and a log, and a new instance takes over after a hang or a crash',
      slow,
      async () => {
        const name = `${language}-faults`;
        const url = await deployed(language, name, {
          ...zipped(filesIn(conformanceFixture(language))),
          route: `/${name}/{id}`,
          variables: [{ name: 'GREETING', value: 'Grüß = dich' }],
        });
        const ask = (query: string) => call(`${url.replace('{id}', '7')}?${query}`);
        const instances = async () =>
          (await server.admin.fn(namespace, name)).instances.map((each) => each.name);
        const limit = (timeoutSeconds: number) =>
          server.admin.change(op.UpdateFunctionDocument, { namespace, name, timeoutSeconds });

        expect(JSON.parse((await ask('value=Zo%C3%AB')).body)).toMatchObject({
          method: 'GET',
          value: 'Zoë',
          id: '7',
        });
        expect((await ask('do=env&name=GREETING')).body).toBe('Grüß = dich');
        expect((await ask('do=throw')).status).toBe(500);
        await ask('do=print&value=hi');
        const log = async () =>
          (await server.admin.send(op.LogsDocument, { namespace, name })).logs.map(({ text }) => text);
        await expect
          .poll(log)
          .toEqual(
            expect.arrayContaining([expect.stringContaining('deliberate failure'), 'out: hi', 'err: hi']),
          );
        // It prints its value with no line break, and then waits for a file that never comes.
        const leaving = new AbortController();
        const held = fetch(`${url.replace('{id}', '7')}?do=pieces&value=unbroken&file=/absent`, leaving);
        await expect.poll(log).toContain('unbroken');
        leaving.abort();
        await expect(held).rejects.toThrow('aborted');
        const [first] = await instances();
        await limit(1);
        expect((await ask('do=hang')).status).toBe(504);
        await limit(60);
        expect((await ask('do=echo')).status).toBe(200);
        expect(await instances()).not.toContain(first);

        expect((await ask('do=crash')).status).toBe(502);
        expect((await ask('do=echo')).status).toBe(200);
      },
    );

    if (dependent) {
      test('a function with a dependency is built, and answers', slow, async () => {
        const url = await deployed(language, `${language}-dependent`, zipped(await dependent()));
        expect(await call(url)).toEqual({ status: 200, body: 'borrowed' });
      });
    }
  });
}
