import { allPages } from '../../client/all-pages.ts';
import { messageOf } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hash.ts';
import type { Api } from '../api/api.ts';
import { FissionStorage, transfer } from '../api/fission-storage.ts';
import {
  HandOverArchiveDocument,
  MoveFissionArchiveDocument,
  MoveFissionArchivesBackDocument,
  PackagesToMoveDocument,
  StoredArchivesDocument,
  type StoredArchivesQuery,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { examples } from '../usage.ts';
import { type Client, clientGroup } from './client.ts';

type Step = { readonly what: string } & ({ run(): Promise<unknown> } | { readonly obstacle: string });
type StoredArchive = StoredArchivesQuery['storedArchives']['nodes'][number];

/** One storage service, as this command reaches it and as Fission's pods do. */
interface Destination {
  readonly here: FissionStorage;
  readonly inCluster: FissionStorage;
}

const dryRunHelp = 'List what would change, and change nothing';
const obstacles = {
  retired: "It is in Tenantry's store, and its namespace is no tenant. Onboard that, and run this again.",
  stranded: "It is only in Tenantry's store. Give the storage service's address to copy it.",
  building: "Its build has not ended, and the result would be only in Tenantry's store. Run this again then.",
};

const allPackages = (api: Api) =>
  allPages(async (after) => (await api.query(PackagesToMoveDocument, { after })).packages);

export const archiveCommands = clientGroup(({ api, out, command }) => {
  command('move-archives', "Copy archives from Fission's storage service")
    .description("It covers every tenant's packages, deletes nothing there, and can be run again.")
    .argument('<storage>', "The address of Fission's storage service")
    .option('--dry-run', dryRunHelp)
    .addHelpText('after', examples('tenantry fission move-archives http://127.0.0.1:8000 --dry-run'))
    .action(async (address, { dryRun }) => {
      const storage = new FissionStorage(address);
      const steps = (await allPackages(api)).flatMap(
        ({ name, namespace: { name: namespace }, fissionArchives }) =>
          fissionArchives.map(({ role, id }) => ({
            what: `${namespace}/${name} ${role.toLowerCase()}`,
            async run() {
              const upload = await api.upload(await storage.download(id));
              await api.change(MoveFissionArchiveDocument, { namespace, name, role, upload });
            },
          })),
      );
      await runAll(out, steps, dryRun);
    });

  command('move-back', "Copy archives to Fission's storage service, and point packages at them")
    .description(
      'It covers all that was moved, deployed or built, and can be run again. Without the address, it only undoes move-archives, and lists the rest.',
    )
    .argument('[storage]', "The address of Fission's storage service")
    .option('--in-cluster <url>', "The address at which Fission's pods reach that service")
    .option('--dry-run', dryRunHelp)
    .addHelpText(
      'after',
      examples('tenantry fission move-back http://127.0.0.1:8000 --in-cluster http://storagesvc.fission'),
    )
    .action(async (address, { inCluster, dryRun }) => {
      if ((address === undefined) !== (inCluster === undefined))
        throw new Failure(
          'usage',
          "Give both the storage service's address and --in-cluster, such as http://storagesvc.fission.",
        );
      const destination =
        address === undefined || inCluster === undefined
          ? undefined
          : { here: new FissionStorage(address), inCluster: new FissionStorage(inCluster) };
      await runAll(out, await stepsBack(api, destination), dryRun);
    });
});

async function stepsBack(api: Api, destination: Destination | undefined): Promise<Step[]> {
  // Packages come first, so that a build which ends in between is in one list or the other.
  const packages = await allPackages(api);
  const stored = await allPages(
    async (after) => (await api.query(StoredArchivesDocument, { after })).storedArchives,
  );
  const ofPackages = packages.flatMap(({ name, namespace: { name: namespace }, ...pkg }): Step[] => {
    const what = `${namespace}/${name}`;
    const isBuilding = ['PENDING', 'RUNNING'].includes(pkg.buildStatus) && pkg.unsupportedFields.length === 0;
    const undo = () => api.change(MoveFissionArchivesBackDocument, { namespace, name });
    return [
      ...(!destination && pkg.movedArchives.length > 0 ? [{ what, run: undo }] : []),
      ...(isBuilding ? [{ what, obstacle: obstacles.building }] : []),
    ];
  });
  const ofArchives = stored.flatMap((archive): Step | [] => {
    const what = `${archive.namespaceName}/${archive.packageName} ${archive.role.toLowerCase()}`;
    if (!archive.served) return { what, obstacle: obstacles.retired };
    if (destination) return { what, run: () => handOver(api, archive, destination) };
    return archive.former ? [] : { what, obstacle: obstacles.stranded };
  });
  return [...ofPackages, ...ofArchives];
}

async function handOver(api: Api, archive: StoredArchive, { here, inCluster }: Destination): Promise<void> {
  const { namespaceName: namespace, packageName: name, role, path, former, checksum } = archive;
  if (!path) throw new Failure('denied', 'A read-only admin cannot move archives.');
  // Fission's pruner deletes the old copy, unless it was turned off.
  const url =
    former && (await here.has(former.id))
      ? former.url
      : inCluster.urlOf(await here.upload(await downloadStored(api, path, checksum)));
  await api.change(HandOverArchiveDocument, { namespace, name, role, path, url });
}

async function downloadStored(api: Api, path: string, checksum: string | null): Promise<Buffer<ArrayBuffer>> {
  const response = await transfer(api.connection().url + path);
  if (!response.ok) throw new Failure('failed', `Tenantry's store answered ${response.status}.`);
  const content = Buffer.from(await response.arrayBuffer());
  if (checksum && checksum.toLowerCase() !== sha256(content))
    throw new Failure('failed', 'The stored code does not match its checksum. Deploy it again.');
  return content;
}

/** One package's failure does not hold up the rest. */
async function runAll(out: Client['out'], steps: readonly Step[], dryRun = false): Promise<void> {
  const results: Array<{ package: string; result: string }> = [];
  let failures = 0;
  for (const step of steps) {
    let result = dryRun ? 'to move' : 'moved';
    try {
      if ('obstacle' in step) throw new Failure('failed', step.obstacle);
      if (!dryRun) await step.run();
    } catch (error) {
      if (error instanceof Failure && error.kind === 'denied') throw error;
      failures++;
      result = messageOf(error);
    }
    results.push({ package: step.what, result });
  }
  out.list(results, (row) => row, 'There is nothing to move.');
  if (failures > 0) throw new Failure('failed', `${failures} of ${steps.length} could not be moved.`);
}
