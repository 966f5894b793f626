import { messageOf } from '../../lib/errors.ts';
import { type Api, allPages } from '../api/api.ts';
import {
  MoveFissionArchiveDocument,
  MoveFissionArchivesBackDocument,
  PackagesToMoveDocument,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { examples } from '../usage.ts';
import { type Client, clientGroup } from './client.ts';

interface Step {
  readonly what: string;
  run(): Promise<unknown>;
}

const dryRunHelp = 'List what would change, and change nothing';
const downloadMs = 300_000;

const allPackages = (api: Api) =>
  allPages(async (after) => (await api.query(PackagesToMoveDocument, { after })).packages);

export const fissionCommands = clientGroup(({ api, out, command }) => {
  command('move-archives', "Copy archives from Fission's storage service")
    .description("It covers every tenant's packages, deletes nothing there, and can be run again.")
    .argument('<storage>', "The address of Fission's storage service")
    .option('--dry-run', dryRunHelp)
    .addHelpText('after', examples('tenantry fission move-archives http://127.0.0.1:8000 --dry-run'))
    .action(async (storage, { dryRun }) => {
      if (!/^https?:\/\//.test(storage) || !URL.canParse(storage))
        throw new Failure('usage', 'Give the storage service as a URL, such as http://127.0.0.1:8000.');
      const steps = (await allPackages(api)).flatMap(
        ({ name, namespace: { name: namespace }, fissionArchives }) =>
          fissionArchives.map(({ role, id }) => ({
            what: `${namespace}/${name} ${role.toLowerCase()}`,
            async run() {
              const upload = await api.upload(await download(storage, id));
              await api.change(MoveFissionArchiveDocument, { namespace, name, role, upload });
            },
          })),
      );
      await runAll(out, steps, dryRun);
    });

  command('move-back', "Point packages at Fission's storage service again")
    .description(
      "Fission's storage service must still have them. Code that was deployed or built since is not covered.",
    )
    .option('--dry-run', dryRunHelp)
    .addHelpText('after', examples('tenantry fission move-back'))
    .action(async ({ dryRun }) => {
      const steps = (await allPackages(api))
        .filter(({ movedArchives }) => movedArchives.length > 0)
        .map(({ name, namespace: { name: namespace } }) => ({
          what: `${namespace}/${name}`,
          run: () => api.change(MoveFissionArchivesBackDocument, { namespace, name }),
        }));
      await runAll(out, steps, dryRun);
    });
});

/** From the service that the operator named, and never from the address in a tenant's Package. */
async function download(storage: string, id: string): Promise<Buffer> {
  const url = `${storage.replace(/\/+$/, '')}/v1/archive?${new URLSearchParams({ id })}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(downloadMs) }).catch((error: Error) => {
    throw new Failure('unavailable', `Cannot reach ${storage}: ${messageOf(error.cause ?? error)}.`);
  });
  if (!response.ok) throw new Failure('failed', `The storage service answered ${response.status}.`);
  return Buffer.from(await response.arrayBuffer());
}

/** One package's failure does not hold up the rest. */
async function runAll(out: Client['out'], steps: readonly Step[], dryRun = false): Promise<void> {
  const results: Array<{ package: string; result: string }> = [];
  let failures = 0;
  for (const { what, run } of steps) {
    let result = dryRun ? 'to move' : 'moved';
    try {
      if (!dryRun) await run();
    } catch (error) {
      if (error instanceof Failure && error.kind === 'denied') throw error;
      failures++;
      result = messageOf(error);
    }
    results.push({ package: what, result });
  }
  out.list(results, (row) => row, 'There is nothing to move.');
  if (failures > 0) throw new Failure('failed', `${failures} of ${steps.length} could not be moved.`);
}
