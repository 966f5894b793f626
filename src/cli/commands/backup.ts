import type { BackupSummary } from '../backup/format.ts';
import { restoreBackup } from '../backup/restore-backup.ts';
import { findSite } from '../backup/site.ts';
import { writeBackup } from '../backup/write-backup.ts';
import { command } from '../syntax/command.ts';
import { required, text, toggle } from '../syntax/parameters.ts';
import { count } from '../terminal/format.ts';
import { Output } from '../terminal/output.ts';

const flags = {
  'data-dir': text('FOLDER', 'The data directory, in place of TENANTRY_DATA_DIR'),
  json: toggle('Print the result as JSON'),
};

export const backup = command(
  {
    about:
      "The server may be running. The file holds every secret and the admin token. For archives in S3, set the server's STORAGE_S3_ variables.",
    args: { file: required('The zip to write, which must not exist') },
    flags: { 'allow-partial': toggle('Go on without archives that the store has lost'), ...flags },
    examples: ['tenantry backup tenantry-backup.zip --data-dir /var/lib/tenantry'],
  },
  async ({ args: { file }, flags }) => {
    const site = findSite(flags['data-dir']);
    const summary = await writeBackup(site, file, flags['allow-partial']);
    report(new Output(flags.json), summary, `Backed up ${site.dataDir} to ${file}`);
  },
);

export const restore = command(
  {
    about:
      'The data directory must be new or empty. With the STORAGE_S3_ variables set, archives go to that bucket.',
    args: { file: required('A zip from "tenantry backup"') },
    flags,
    examples: ['tenantry restore tenantry-backup.zip --data-dir /var/lib/tenantry'],
  },
  async ({ args: { file }, flags }) => {
    const site = findSite(flags['data-dir']);
    const summary = await restoreBackup(site, file);
    report(new Output(flags.json), summary, `Restored the backup of ${summary.createdAt} to ${site.dataDir}`);
  },
);

function report(out: Output, summary: BackupSummary, done: string): void {
  const { functions, archives, missingArchives } = summary;
  out.done(summary, `${done}: ${count(functions, 'function')}, ${count(archives, 'archive')}.`);
  for (const name of missingArchives) out.remark(`Left out, since the store had lost it: ${name}`);
}
