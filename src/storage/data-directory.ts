import { randomBytes } from 'node:crypto';
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Database } from '../lib/database.ts';
import { codeOf, messageOf, StartError } from '../lib/errors.ts';
import { removePartialsOf, writeDurably } from '../lib/files.ts';
import { ownTokenPrefix } from '../lib/secrets.ts';
import { dataFiles } from './data-files.ts';

export function dataPathsIn(folder: string) {
  return {
    lockPath: join(folder, dataFiles.lock),
    databasePath: join(folder, dataFiles.database),
    historyPath: join(folder, dataFiles.history),
    historyElsewherePath: join(folder, dataFiles.historyElsewhere),
    archivesPath: join(folder, dataFiles.archives),
    adminTokenPath: join(folder, dataFiles.adminToken),
    restoringPath: join(folder, dataFiles.restoring),
  } as const;
}
export type DataPaths = ReturnType<typeof dataPathsIn>;

const unusable = (path: string, error: unknown): StartError =>
  new StartError(`Cannot use the data directory ${path}: ${messageOf(error)}`);

/** The folder that one server at a time keeps its files in. */
export class DataDirectory {
  readonly path: string;
  readonly #lock: Database;

  /** The lock is SQLite's file lock, which the system releases however the process ends. */
  constructor(path: string) {
    try {
      mkdirSync(path, { recursive: true, mode: 0o700 });
      this.path = realpathSync(path);
      // SQLite would open its files for reading alone, and take no lock.
      accessSync(path, constants.W_OK);
      this.#lock = new Database(dataPathsIn(path).lockPath);
      this.#lock.script('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY') throw unusable(path, error);
      throw new StartError(
        `Another Tenantry server is using the data directory ${path}. Stop it, or set TENANTRY_DATA_DIR.`,
      );
    }
  }

  get databasePath(): string {
    return dataPathsIn(this.path).databasePath;
  }

  get historyPath(): string {
    return dataPathsIn(this.path).historyPath;
  }

  get archivesPath(): string {
    return dataPathsIn(this.path).archivesPath;
  }

  get spoolPath(): string {
    return join(this.path, dataFiles.spool);
  }

  get adminTokenPath(): string {
    return dataPathsIn(this.path).adminTokenPath;
  }

  get hasUnfinishedRestore(): boolean {
    return existsSync(dataPathsIn(this.path).restoringPath) && !existsSync(this.databasePath);
  }

  /** A server would start afresh there, as if the backup had held nothing. */
  requireNoUnfinishedRestore(): void {
    if (!this.hasUnfinishedRestore) return;
    throw new StartError(`A restore into ${this.path} was cut short. Run "tenantry restore" again.`);
  }

  noteWhereHistoryIs(store: 'sqlite' | 'postgresql'): void {
    const { historyElsewherePath } = dataPathsIn(this.path);
    if (store === 'postgresql') writeFileSync(historyElsewherePath, '');
    else rmSync(historyElsewherePath, { force: true });
  }

  /** The token that an earlier start generated, or a new one. */
  async adminToken(): Promise<string> {
    const kept = existsSync(this.adminTokenPath) ? readFileSync(this.adminTokenPath, 'utf8').trim() : '';
    if (kept) return kept;
    const token = ownTokenPrefix + randomBytes(24).toString('base64url');
    await removePartialsOf(this.adminTokenPath)
      .then(() => writeDurably(this.adminTokenPath, `${token}\n`))
      .catch((error: unknown) => Promise.reject(unusable(this.path, error)));
    return token;
  }

  release(): void {
    this.#lock.script('ROLLBACK');
    this.#lock.close();
  }
}
