import type { KeyObject } from 'node:crypto';
import { Readable } from 'node:stream';
import type { Archive } from '../../cluster/fission.ts';
import type { Cluster } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { PodLogs } from '../../cluster/pod-logs.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import {
  type FetchRequest,
  fetchTypes,
  type UploadAnswer,
  type UploadRequest,
} from '../../fetcher/protocol.ts';
import { postJson } from '../../fetcher/runtime-protocol.ts';
import type { Clock } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import { buildCommandOf } from '../build-command.ts';
import { readBuildSecret } from '../build-secret.ts';
import type { Build } from '../index.ts';
import { inSmallPieces } from '../output-throttle.ts';
import { builderContainerOf, builderPort, fetchedName, resultName } from './build-pod-spec.ts';
import { askFetcher } from './fetcher-client.ts';
import { memoryKillOf } from './memory-kills.ts';
import type { PodSettings } from './pod-containers.ts';

export interface BuildSite {
  readonly clock: Clock;
  readonly cluster: Pick<Cluster, 'get'>;
  readonly logs: PodLogs;
  readonly archives: Archives;
  readonly settings: PodSettings;
  readonly key: KeyObject;
  readonly signal: AbortSignal;
  /** Resolves to the build's pod once it passes the test. Rejects, with the reason, if it never will. */
  podWhen(test: (pod: Pod) => boolean): Promise<Pod>;
  /** For when a container has stopped answering: says so if it ran out of memory. */
  memoryKill(): Promise<string | undefined>;
}

const uploadWindowMs = 600_000;
const maxBuilderAnswer = 4 * 2 ** 20;

/** Takes a build through its pod: the source in, the builder run, the result out. */
export async function buildInPod(site: BuildSite, build: Build): Promise<Archive> {
  const pod = await site.podWhen(({ status }) =>
    Boolean(status?.podIP && status.containerStatuses?.every(({ started }) => started)),
  );
  await fetchSource(site, pod, build);
  await requireSameSecret(site, build);
  const run = build.environment.spec.builder?.image ? runOwnBuilder : runBuiltInBuilder;
  return uploadResult(site, pod, build, await run(site, pod, build));
}

async function fetchSource(site: BuildSite, pod: Pod, { namespace, environment, pkg }: Build): Promise<void> {
  const source = (await site.cluster.get(kinds.package, pkg.metadata))?.spec.source;
  const request: FetchRequest = {
    fetchType: fetchTypes.source,
    package: { namespace: namespace.name, name: pkg.metadata.name },
    archive: { ...source, url: site.archives.currentUrl(namespace.uid, source) ?? source?.url },
    filename: fetchedName,
    // An image may have a user of its own, which nothing in the pod's spec shows.
    writableByAll: Boolean(environment.spec.builder?.image),
    limits: site.settings.unzipLimits,
  };
  await ask(site, pod, '/fetch', request);
}

/** The kubelet reads the secret by itself. Values newer than ours could not be kept out of the log. */
async function requireSameSecret({ cluster }: BuildSite, { namespace, secret }: Build): Promise<void> {
  if (secret && (await readBuildSecret(cluster, namespace.name, secret.name)).version !== secret.version)
    throw new Error('The build secret was changed while the build was starting. Rebuild it.');
}

async function runBuiltInBuilder(site: BuildSite, pod: Pod, build: Build): Promise<string> {
  const [{ log }, container] = [build, builderContainerOf(build, site.settings)];
  const endOf = ({ status }: Pod) =>
    status?.containerStatuses?.find(({ name }) => name === container)?.state?.terminated;
  try {
    const query = { container, signal: site.signal };
    await logInTurns(build, await site.logs.followLog(pod.metadata, query));
  } catch (error) {
    site.signal.throwIfAborted();
    log(`\nThe build goes on, but its output cannot be read: ${messageOf(error)}\n`);
  }
  const ended = await site.podWhen((each) => endOf(each) !== undefined);
  const [memoryKill, exitCode] = [memoryKillOf(ended), endOf(ended)?.exitCode];
  if (memoryKill) throw new Error(memoryKill);
  if (exitCode !== 0) throw new Error(`The build exited with code ${exitCode}.`);
  return resultName;
}

/** Searching output for a secret's values takes time, which a flood must not take from calls. */
async function logInTurns({ log }: Build, output: AsyncIterable<string>): Promise<void> {
  for await (const text of inSmallPieces(output)) log(text);
}

/** Fission's builder protocol: one request, answered when the build has ended. */
async function runOwnBuilder(site: BuildSite, pod: Pod, build: Build): Promise<string> {
  const request = JSON.stringify({ srcPkgFilename: fetchedName, command: buildCommandOf(build) || '/build' });
  const address = { host: pod.status?.podIP ?? '', port: builderPort };
  const { status, body } = await postJson(address, '/', request, {
    signal: site.signal,
    maxLength: maxBuilderAnswer,
  }).catch((error: unknown) => unanswered(site, 'The builder gave no answer', error));
  const answer = parseJson(body);
  const { artifactFilename, buildLogs = body } = isRecord(answer) ? answer : {};
  await logInTurns(build, Readable.from([String(buildLogs)]));
  if (status !== 200 || typeof artifactFilename !== 'string')
    throw new Error(`The builder reported a failure (status ${status}).`);
  return artifactFilename;
}

async function uploadResult(site: BuildSite, pod: Pod, build: Build, filename: string): Promise<Archive> {
  const { archives, clock, settings } = site;
  const request: UploadRequest = {
    filename,
    storagesvcurl: archives.uploadUrl(build.namespace.uid, clock.now() + uploadWindowMs),
    archivepackage: build.environment.spec.keeparchive !== true,
    limits: settings.unzipLimits,
  };
  const { archiveDownloadUrl, checksum } = JSON.parse(
    await ask(site, pod, '/upload', request),
  ) as UploadAnswer;
  const archive = archives.uploaded(build.namespace.uid, archiveDownloadUrl, checksum);
  if (!archive) throw new Error("The fetcher reported an archive that is not this build's.");
  return archive;
}

async function unanswered(site: BuildSite, what: string, error: unknown): Promise<never> {
  throw new Error((await site.memoryKill()) ?? `${what}: ${messageOf(error)}.`);
}

async function ask(site: BuildSite, pod: Pod, path: '/fetch' | '/upload', request: object): Promise<string> {
  const { status, body } = await askFetcher(pod, site.key, path, request, site.signal).catch(
    (error: unknown) => unanswered(site, "The build's pod cannot be reached", error),
  );
  if (status >= 300) throw new Error(body);
  return body;
}
