import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { built, builtBy } from '../support/builds.ts';
import { languageImageSettings, loadLanguageImage } from '../support/language-images.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: languageImageSettings });
const namespace = uniqueName('secrets');

const setSecret = (name: string, values: Record<string, string>) =>
  server.admin.change(op.SetSecretDocument, {
    namespace,
    name,
    entries: Object.entries(values).map(([key, value]) => ({ key, value })),
  });
const logOf = async (name: string) =>
  (await server.admin.send(op.PackageBuildDocument, { namespace, name: `${name}-pkg` })).buildLog;

suiteNeeding('build secrets', { npm: ['npm', '--version'] }, () => {
  beforeAll(() => Promise.all([loadLanguageImage('nodejs'), server.admin.onboard(namespace)]));

  test('a build gets its style, and its secret as variables and files', async () => {
    const values = { ODD_TOKEN: `it's "$(odd)"\n\\`, 'pip.conf': '[global]\ntimeout = 9\n' };
    await setSecret('given', values);
    const script = `const { ODD_TOKEN, HOME, TENANTRY_STYLE } = process.env;
      const seen = [ODD_TOKEN, require('fs').readFileSync(HOME + '/.config/pip/pip.conf', 'utf8')];
      console.log(TENANTRY_STYLE, Buffer.from(JSON.stringify(seen)).toString('hex'));
      process.exit(1);`;
    const code = builtBy(script, answering('1'));
    await server.admin.deploy({ namespace, name: 'given', style: 'LAMBDA', buildSecret: 'given', ...code });
    await built(server.admin, namespace, 'given');
    const seen = Buffer.from(JSON.stringify(Object.values(values))).toString('hex');
    expect(await logOf('given')).toContain(`lambda ${seen}`);
  });
});
