import * as z from 'zod';
import type { Cache } from '../../../cluster/cache.ts';
import type { Caches } from '../../../cluster/caches.ts';
import type { ClusterObject } from '../../../cluster/objects.ts';
import { rawObject } from '../raw-object.ts';
import { type Route, route } from '../route.ts';

const listing = { method: 'GET', scope: 'READ', answer: z.array(rawObject) } as const;

function cachedList<T extends ClusterObject>(plural: string, cacheOf: (caches: Caches) => Cache<T>): Route {
  return route({
    ...listing,
    path: `/${plural.toLowerCase()}`,
    id: `list${plural}`,
    summary: `The tenant's ${plural}, sorted by name.`,
    handle: ({ services: { reader, caches }, tenant }) =>
      reader.list(cacheOf(caches), tenant).map(({ object }) => object),
  });
}

export const listRoutes = [
  cachedList('Functions', (caches) => caches.functions),
  cachedList('Environments', (caches) => caches.environments),
  cachedList('HTTPTriggers', (caches) => caches.httpTriggers),
  cachedList('TimeTriggers', (caches) => caches.timeTriggers),
  route({
    ...listing,
    path: '/packages',
    id: 'listPackages',
    summary: "The tenant's Packages, with their literals and build logs, sorted by name.",
    handle: ({ services, tenant }) => services.reader.wholePackages(tenant),
  }),
];
