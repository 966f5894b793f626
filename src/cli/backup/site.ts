import { pino } from 'pino';
import { systemClock } from '../../lib/clock.ts';
import { readConfig } from '../../settings/index.ts';
import type { ArchiveStore } from '../../storage/archives/archive-store.ts';
import { s3LocationOf } from '../../storage/archives/s3-location.ts';
import { type DataPaths, dataPathsIn } from '../../storage/data-directory.ts';
import { openArchiveStore } from '../../storage/index.ts';
import { Failure } from '../failure.ts';
import { localServer } from '../local-server.ts';
import type { Snapshot } from './snapshot.ts';

/** Where an embedded server keeps what it has. */
export interface Site extends DataPaths {
  readonly dataDir: string;
  readonly ownNamespace: string;
  archivesOf(snapshot: Snapshot): ArchiveStore;
}

export const onKubernetesInstead =
  'On the Kubernetes backend the cluster holds the state: back up the cluster and the archive store, or use "tenantry export" and "tenantry import" for each tenant.';

/** Goes by the same variables as the server, so that it finds the same directory and archive store. */
export function findSite(dataDirFlag: string | undefined): Site {
  const config = readConfig(process.env, { 'data-dir': dataDirFlag });
  const { dataDir } = config;
  // After a move to Kubernetes, the directory may still hold the database of before.
  if ([config.backend, localServer(dataDir)?.backend].includes('kubernetes'))
    throw new Failure('failed', `This is for the embedded backend. ${onKubernetesInstead}`);
  const paths = dataPathsIn(dataDir);
  const basics = { clock: systemClock, log: pino({ enabled: false }), signal: new AbortController().signal };
  return {
    ...paths,
    dataDir,
    ownNamespace: config.namespace,
    archivesOf: ({ installation }) =>
      openArchiveStore(basics, s3LocationOf(config), paths.archivesPath, installation),
  };
}
