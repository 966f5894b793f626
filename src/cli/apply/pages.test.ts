import { expect, test } from 'vitest';
import type { WantedTenant } from '../../manifests/wanted.ts';
import { pagesOf } from './pages.ts';

const filled = (count: number, value: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, value]));

test.each<[string, number, WantedTenant, number[]]>([
  ['tenants', 250, {}, [100, 100, 50]],
  ['bytes', 5, { configMaps: { big: filled(1, 'é'.repeat(200_000)) } }, [2, 2, 1]],
  ['values', 4, { configMaps: { many: filled(12_000, '') } }, [3, 1]],
  ['bytes, which one tenant passes alone', 2, { configMaps: { big: filled(1, 'x'.repeat(1e6)) } }, [1, 1]],
])('a page ends at the limit of %s', (_limit, count, tenant, lengths) => {
  const tenants = Object.fromEntries(Array.from({ length: count }, (_, index) => [`t${index}`, tenant]));
  const shared = { name: 'platform', plans: { pro: {} } };
  const pages = pagesOf({ ...shared, tenants });
  expect(pages).toMatchObject(lengths.map(() => shared));
  expect(pages.map((page) => Object.keys(page.tenants ?? {}).length)).toEqual(lengths);
  expect(pages.flatMap((page) => Object.keys(page.tenants ?? {}))).toEqual(Object.keys(tenants));
});
