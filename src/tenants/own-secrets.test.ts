import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { fakeBasics } from '../../test/support/fake-clock.ts';
import { Cache } from '../cluster/cache.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels } from '../cluster/markers.ts';
import { OwnSecrets } from './own-secrets.ts';

test("listing one kind does not go through all tenants' tokens, which share its cache", () => {
  const cache = new Cache(kinds.secret, fakeBasics().log, { scope: { namespace: 'own' } });
  let version = 0;
  function add(holds: string, key: string) {
    const name = `${holds}-${key}`;
    const metadata = { namespace: 'own', name, uid: name, resourceVersion: String(++version) };
    const data = { value: btoa(JSON.stringify(key)) };
    cache.applyWrite({ metadata: { ...metadata, labels: { [labels.holds]: holds } }, data });
  }
  const webhooks = new OwnSecrets(undefined, cache, 'webhook', z.string());
  for (let each = 0; each < 100; each++) add('token', String(each));
  add('webhook', 'billing');
  expect(webhooks.all()).toEqual(['billing']);

  const scans = vi.spyOn(cache, 'in');
  add('webhook', 'shop');
  expect(webhooks.all()).toEqual(['billing', 'shop']);
  expect(scans).not.toHaveBeenCalled();
});
