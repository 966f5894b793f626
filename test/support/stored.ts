// What a server really keeps, read past its API and its caches.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Kind, kinds } from '../../src/cluster/kinds.ts';
import type { TestServer } from './server.ts';

/** The names of a namespace's environments, packages, functions and HTTP triggers, in that order. */
export async function namesIn(
  { cluster }: Pick<TestServer, 'cluster'>,
  namespace: string,
): Promise<string[]> {
  const wanted: Kind[] = [kinds.environment, kinds.package, kinds.function, kinds.httpTrigger];
  const listings = await Promise.all(wanted.map((kind) => cluster.list(kind, { namespace })));
  return listings.flatMap(({ items }) => items.map(({ metadata }) => metadata.name).sort());
}

/** The paths of all files in the archive store. */
export function archiveFiles({ app }: TestServer): string[] {
  const root = app.dataDir.archivesPath;
  const names = existsSync(root) ? readdirSync(root, { recursive: true, encoding: 'utf8' }) : [];
  return names.map((name) => join(root, name)).filter((path) => statSync(path).isFile());
}
