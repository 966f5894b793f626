// What a server has on the machine, read past its API: objects, files and processes.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { functionMarks } from '../../../src/cluster/annotations.ts';
import { Database } from '../../../src/lib/database.ts';
import { archiveIdsIn } from '../../../src/storage/archives/archive-store.ts';
import { temporaryDirectory } from '../../support/backend.ts';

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

/** A tenant's objects, tokens and archives, in words that are the same for any tenant in the same state. */
export function storedOf(dataDir: string, tenant: string, objects = storedObjects(dataDir)): string[] {
  const namespace = objects.find(({ kind, metadata }) => kind === 'Namespace' && metadata.name === tenant);
  const own = objects.filter((object) => object === namespace || object.metadata.namespace === tenant);
  const tokens = objects.filter(({ data }) => atob(data?.value ?? '').includes(`"${tenant}"`));
  const archives = namespace
    ? pathsIn(dataDir).filter((path) => path.includes(`${namespace.metadata.uid}/`))
    : [];
  // Undoing a change leaves this mark, which nothing reads.
  const marksOf = (metadata) =>
    Object.keys(metadata.annotations ?? {}).filter((key) => key !== functionMarks.fields.fence.key);
  return [
    ...own.map(({ kind, metadata, status }) =>
      [kind, ...marksOf(metadata).sort(), status?.buildstatus ?? []].flat().join(' '),
    ),
    ...tokens.map(() => 'token'),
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
