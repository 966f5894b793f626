// These two commands work on the data directory itself, and need no server.
import { existsSync } from 'node:fs';
import { pino } from 'pino';
import { systemClock } from '../../lib/clock.ts';
import { Refusal } from '../../lib/refusal.ts';
import { readConfig } from '../../settings/index.ts';
import { s3LocationOf } from '../../storage/archives/s3-location.ts';
import { dataPathsIn } from '../../storage/data-directory.ts';
import { openArchiveStore } from '../../storage/index.ts';
import { purgeGraceDays } from '../../tenants/facts.ts';
import type { BackupSummary } from '../../transfer/backup/format.ts';
import { restoreBackup } from '../../transfer/backup/restore-backup.ts';
import type { Site } from '../../transfer/backup/site.ts';
import { writeBackup } from '../../transfer/backup/write-backup.ts';
import type { Define } from '../command-table.ts';
import { Failure } from '../failure.ts';
import { requireFile, unwritable } from '../file-failures.ts';
import { findDataDir, generatedAdminToken, localServer } from '../local-server.ts';
import { writeNewFile } from '../new-file.ts';
import type { Shell } from '../shell.ts';
import { count } from '../terminal/format.ts';
import { Output } from '../terminal/output.ts';
import { examples } from '../usage.ts';

const dataDirOption = ['--data-dir <folder>', 'The data directory, in place of TENANTRY_DATA_DIR'] as const;
const onKubernetesInstead =
  'On the Kubernetes backend the cluster holds the state: back up the cluster and the archive store, or use "tenantry export" and "tenantry import" for each tenant.';

export const backupCommand: Define = (command, shell) =>
  command
    .description(
      "The server may be running. The file holds every secret and the admin token. For archives in S3, set the server's STORAGE_S3_ variables. A history in PostgreSQL is not included.",
    )
    .argument('<file>', 'The zip to write, which must not exist')
    .option(
      '--allow-partial',
      'Go on without archives that the store has lost, or a history that cannot be copied',
    )
    .option(...dataDirOption)
    .option('--json', 'Print the result as JSON')
    .addHelpText('after', examples('tenantry backup tenantry-backup.zip --data-dir /var/lib/tenantry'))
    .action(async (file, { allowPartial = false, dataDir, json }) => {
      const site = findSite(shell, dataDir);
      if (!existsSync(site.databasePath)) {
        const hint = `Name the data directory with --data-dir. ${onKubernetesInstead}`;
        throw new Failure('notFound', `There is no database in ${site.dataDir}. ${hint}`);
      }
      const options = { adminToken: generatedAdminToken(site.dataDir), allowPartial };
      const summary = await writeNewFile(shell, file, (draft) => writeBackup(site, draft, options)).catch(
        (error: unknown) => {
          const isBusy = error instanceof Refusal && error.code === 'CONFLICT';
          throw isBusy ? new Failure('unavailable', error.message) : error;
        },
      );
      report(new Output(shell, () => json), summary, `Backed up ${site.dataDir} to ${file}`);
    });

export const restoreCommand: Define = (command, shell) =>
  command
    .description(
      'The data directory must be new or empty. With the STORAGE_S3_ variables set, archives go to that bucket.',
    )
    .argument('<file>', 'A zip from "tenantry backup"')
    .option(...dataDirOption)
    .option('--json', 'Print the result as JSON')
    .addHelpText('after', examples('tenantry restore tenantry-backup.zip --data-dir /var/lib/tenantry'))
    .action(async (file, { dataDir, json }) => {
      const site = findSite(shell, dataDir);
      const summary = await restoreBackup(site, await requireFile(shell.cwd, file)).catch(
        (error: unknown) => {
          throw error instanceof Error && 'syscall' in error ? unwritable(site.dataDir, error) : error;
        },
      );
      const done = `Restored the backup of ${summary.createdAt} to ${site.dataDir}`;
      const out = new Output(shell, () => json);
      report(out, summary, done);
      for (const name of summary.purgesPutOff)
        out.remark(`${name} is retired, and its purge is put off until ${purgeGraceDays} days from now.`);
      if (summary.history === 'included' && site.historyStore === 'postgresql')
        out.remark(
          'The history was restored as a SQLite file, which a server with TENANTRY_DATABASE_URL does not read.',
        );
    });

/** Goes by the same variables as the server, so that it finds the same directory and archive store. */
function findSite(shell: Shell, dataDirFlag: string | undefined): Site {
  const dataDir = findDataDir(shell, dataDirFlag);
  const config = readConfig(shell.env, { 'data-dir': dataDir });
  // After a move to Kubernetes, the directory may still hold the database of before.
  if ([config.backend, localServer(dataDir)?.backend].includes('kubernetes'))
    throw new Failure('failed', `This is for the embedded backend. ${onKubernetesInstead}`);
  const paths = dataPathsIn(dataDir);
  const basics = { clock: systemClock, log: pino({ enabled: false }), signal: shell.signal };
  return {
    ...paths,
    dataDir,
    ownNamespace: config.namespace,
    historyStore: config.databaseUrl || existsSync(paths.historyElsewherePath) ? 'postgresql' : 'sqlite',
    archivesOf: ({ installation }) =>
      openArchiveStore(basics, s3LocationOf(config), paths.archivesPath, installation),
  };
}

function report(out: Output, summary: BackupSummary, done: string): void {
  const { functions, archives, missingArchives, history } = summary;
  const andHistory = history === 'included' ? ' and the history' : '';
  out.done(summary, `${done}: ${count(functions, 'function')}, ${count(archives, 'archive')}${andHistory}.`);
  if (history === 'postgresql')
    out.remark(
      'The history is not in the backup, because the server keeps it in PostgreSQL. Use pg_dump and pg_restore for it.',
    );
  if (history === 'unreadable')
    out.remark('The history is not in the backup, because it could not be copied.');
  for (const name of missingArchives) out.remark(`Left out, since the store had lost it: ${name}`);
}
