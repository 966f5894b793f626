// The names in a data directory. Apart from `DataDirectory`, so that client commands need not load SQLite.
export const defaultDataDir = '.tenantry';

export const dataFiles = {
  lock: 'lock',
  database: 'tenantry.db',
  history: 'history.db',
  /** It is there if the last server kept its history in PostgreSQL, so that a backup takes no outdated file for it. */
  historyElsewhere: 'history-in-postgresql',
  archives: 'archives',
  spool: 'spool',
  adminToken: 'admin-token',
  /** Where the running server listens. */
  address: 'server.json',
  /** Where a restore keeps the database until everything else is in place. */
  restoring: 'restoring',
} as const;
