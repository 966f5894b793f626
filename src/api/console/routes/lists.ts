import * as z from 'zod';
import type { Views } from '../../services.ts';
import { rawObject } from '../raw-object.ts';
import { type Route, route } from '../route.ts';

const listing = { method: 'GET', scope: 'READ', answer: z.array(rawObject) } as const;

function listOf(plural: string, kind: keyof Views): Route {
  return route({
    ...listing,
    path: `/${plural.toLowerCase()}`,
    id: `list${plural}`,
    summary: `The tenant's ${plural}, sorted by name.`,
    handle: ({ services, tenant }) => services.views[kind].list(tenant).map(({ object }) => object),
  });
}

export const listRoutes = [
  listOf('Functions', 'functions'),
  listOf('Environments', 'environments'),
  listOf('HTTPTriggers', 'httpTriggers'),
  listOf('TimeTriggers', 'timeTriggers'),
  route({
    ...listing,
    path: '/packages',
    id: 'listPackages',
    summary: "The tenant's Packages, with their literals and build logs, sorted by name.",
    handle: ({ services, tenant }) => services.revisions.wholePackages(tenant),
  }),
];
