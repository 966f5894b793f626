import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { startServer } from '../support/server.ts';

test('any text in a profile comes back as it was given, also after a restart', async () => {
  const server = await startServer();
  const profile = {
    displayName: ' <b>Müller & "Söhne"</b> 株式会社 😀\r\n\t\u2028\x1b\u0085 ',
    labels: [{ key: 'example.com/empty', value: '' }],
    metadata: JSON.parse('{"__proto__":{"a":[null,1.5]},"odd\\u0000":"\\ud83d","":"é"}'),
  };
  const { name } = await server.admin.onboard(uniqueName('acme'), profile);
  const stored = () => server.admin.send(op.TenantSettingsDocument, { name });
  expect(await stored()).toEqual({ ...profile, plan: null });

  await server.restart();
  expect(await stored()).toEqual({ ...profile, plan: null });
  expect(await server.admin.change(op.OnboardTenantDocument, { name, ...profile })).toMatchObject({
    outcome: 'UNCHANGED',
  });
});
