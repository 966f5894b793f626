import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from './lib/database.ts';
import { codeOf, messageOf, StartError } from './lib/errors.ts';
import { writeDurably } from './lib/files.ts';
import { ownTokenPrefix } from './lib/secrets.ts';

/** The folder that one server at a time keeps its files in. */
export class DataDirectory {
  readonly path: string;
  readonly #lock: Database;

  /** The lock is SQLite's file lock, which the system releases however the process ends. */
  constructor(path: string) {
    try {
      mkdirSync(path, { recursive: true, mode: 0o700 });
      this.path = realpathSync(path);
      this.#lock = new Database(join(path, 'lock'));
      this.#lock.script('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    } catch (error) {
      throw new StartError(
        codeOf(error) === 'SQLITE_BUSY'
          ? `Another Tenantry server is using the data directory ${path}. Stop it, or set TENANTRY_DATA_DIR.`
          : `Cannot use the data directory ${path}: ${messageOf(error)}`,
      );
    }
  }

  get databasePath(): string {
    return join(this.path, 'tenantry.db');
  }

  get archivesPath(): string {
    return join(this.path, 'archives');
  }

  get spoolPath(): string {
    return join(this.path, 'spool');
  }

  get adminTokenPath(): string {
    return join(this.path, 'admin-token');
  }

  /** The token that an earlier start generated, or a new one. */
  async adminToken(): Promise<string> {
    const kept = existsSync(this.adminTokenPath) ? readFileSync(this.adminTokenPath, 'utf8').trim() : '';
    if (kept) return kept;
    const token = ownTokenPrefix + randomBytes(24).toString('base64url');
    await writeDurably(this.adminTokenPath, `${token}\n`);
    return token;
  }

  release(): void {
    this.#lock.script('ROLLBACK');
    this.#lock.close();
  }
}
