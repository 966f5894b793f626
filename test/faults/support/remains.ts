// What a server has on the machine, read past its API: objects, files and processes.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { kinds } from '../../../src/cluster/kinds.ts';
import { Database } from '../../../src/lib/database.ts';
import { archiveIdsIn } from '../../../src/storage/archives/archive-store.ts';
import { onKubernetes, openKubernetes, temporaryDirectory } from '../../support/backend.ts';
import type { BuiltServer } from '../../support/built-server.ts';
import { objectsIn } from '../../support/tenants.ts';

const databaseFiles = ['tenantry.db', 'tenantry.db-wal'];
const ownFiles = [
  ...databaseFiles,
  'tenantry.db-shm',
  ...['', '-wal', '-shm'].map((ending) => `history.db${ending}`),
  'lock',
  'admin-token',
  'server.json',
  'spool',
  'archives',
];

const pathsIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

/** From a copy, since opening the database itself would do the recovery that is the server's to do. */
export function storedObjects(dataDir: string) {
  const copy = temporaryDirectory();
  try {
    for (const name of databaseFiles.filter((each) => existsSync(join(dataDir, each))))
      copyFileSync(join(dataDir, name), join(copy, name));
    const database = new Database(join(copy, 'tenantry.db'));
    const rows = database.rows<{ body: string }>('SELECT body FROM objects');
    database.close();
    return rows.map(({ body }) => JSON.parse(body));
  } finally {
    rmSync(copy, { recursive: true });
  }
}

/** A tenant's namespace, its objects and its tokens. Of a real cluster, only the first and Fission's objects. */
export async function objectsOf({ settings }: BuiltServer, tenant: string) {
  if (onKubernetes) {
    const cluster = await openKubernetes();
    const { environment, function: fn, httpTrigger, timeTrigger } = kinds;
    const own = await objectsIn(cluster, tenant, [environment, kinds.package, fn, httpTrigger, timeTrigger]);
    return [(await cluster.get(kinds.namespace, { name: tenant })) ?? [], own].flat();
  }
  return storedObjects(settings.TENANTRY_DATA_DIR).filter(
    ({ kind, metadata, data }) =>
      (kind === 'Namespace' ? metadata.name : metadata.namespace) === tenant ||
      atob(data?.value ?? '').includes(`"${tenant}"`),
  );
}

/** Those and its archives, in words that are the same for any tenant in the same state. */
export async function storedOf(server: BuiltServer, tenant: string): Promise<string[]> {
  const own = await objectsOf(server, tenant);
  const uid = own.find(({ kind }) => kind === 'Namespace')?.metadata.uid;
  // On a cluster, an archive that no package came to name is left to the hourly pruner.
  const archives = onKubernetes
    ? []
    : pathsIn(server.settings.TENANTRY_DATA_DIR).filter((path) => path.includes(`${uid}/`));
  return [
    ...own.map(({ kind, metadata, status }) =>
      [kind, ...Object.keys(metadata.annotations ?? {}).sort(), status?.buildstatus ?? []].flat().join(' '),
    ),
    ...archives.map(() => 'archive'),
  ].sort();
}

/** The files and folders in the data directory that neither the server nor any object has a use for. */
export function strayFiles(dataDir: string): string[] {
  const objects = storedObjects(dataDir);
  const inUse = new Set([
    ...objects.flatMap(({ spec }) => archiveIdsIn(`${spec?.source?.url} ${spec?.deployment?.url}`)),
    ...objects.map(({ metadata }) => metadata.uid),
    ...objects.map(({ data }) => atob(data?.id ?? '')),
  ]);
  const isUsed = (path: string) => path.startsWith('archives/') && inUse.has(path.split('/').at(-1));
  return pathsIn(dataDir).filter((path) => !ownFiles.includes(path) && !isUsed(path));
}

/** The command lines of all processes that were given this folder, be it as a variable or a sandbox's mount. */
export function processesUsing(folder: string): string[] {
  const read = (pid: string, file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      // It has ended meanwhile, or is another user's.
      return '';
    }
  };
  // A mount is listed by its path within its own file system, so only the end is sure to match.
  const mark = folder.split('/').slice(-2).join('/');
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid))
    .filter((pid) => ['cmdline', 'environ', 'mountinfo'].some((file) => read(pid, file).includes(mark)))
    .map((pid) => `${pid} ${read(pid, 'cmdline').replaceAll('\0', ' ').slice(0, 200)}`);
}
