import { podMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import type { PodLogs } from '../../cluster/pod-logs.ts';
import type { ContainerState, ContainerStatus, Pod } from '../../cluster/workload-objects.ts';
import type { LogLines } from '../../history/ledgers/log-lines.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { onAbort } from '../../lib/signals.ts';
import type { CallLines } from '../call-tags.ts';
import type { Output, Outputs } from '../index.ts';
import { ContainerLog, type Stage } from './container-log.ts';
import { LogStreams } from './log-streams.ts';
import { fetcherContainer } from './pod-containers.ts';
import { labelOf } from './pod-labels.ts';

interface Followed {
  readonly functionUid: string;
  readonly takenOver: boolean;
  readonly reading: AbortController;
  /** By container name. */
  readonly logs: Map<string, ContainerLog>;
  /** By container name, the id of the run that was last seen to end. */
  readonly ended: Map<string, string>;
}

type Bookmarks = Pick<LogLines, 'bookmarkOf'>;

/** Time for the last lines of a pod that is gone to arrive. */
const lingerMs = 5000;

/** Follows the logs of all pods that have a function, so that their lines outlast them. */
export class PodOutput implements Outputs, Module {
  readonly #listeners: Listeners<[Output]>;
  readonly #basics: Basics;
  readonly #logs: PodLogs;
  readonly #bookmarks: Bookmarks;
  readonly #pods: Cache<Pod>;
  readonly #streams: LogStreams;
  /** By pod UID. */
  readonly #followed = new Map<string, Followed>();

  constructor(
    basics: Basics,
    logs: PodLogs,
    pods: Cache<Pod>,
    bookmarks: Bookmarks,
    streams = new LogStreams(),
  ) {
    this.#streams = streams;
    this.#bookmarks = bookmarks;
    this.#basics = basics;
    this.#logs = logs;
    this.#pods = pods;
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'an output listener failed'));
  }

  /** Only the leader reads them, so that each line is stored once. */
  lead(term: AbortSignal): void {
    for (const pod of this.#pods.all()) this.#observe(pod, { takenOver: true });
    this.#pods.onChange(
      ({ object, current }) => (current ? this.#observe(current) : this.#letGo(object)),
      term,
    );
    onAbort(term, () => {
      for (const { reading } of this.#followed.values()) reading.abort();
      this.#followed.clear();
    });
  }

  onOutput(listener: (output: Output) => void): Cancel {
    return this.#listeners.add(listener);
  }

  async problemOf(functionUid: string): Promise<string | undefined> {
    const logs = [...this.#followed.values()].flatMap((pod) =>
      pod.functionUid === functionUid ? [...pod.logs.values()] : [],
    );
    await Promise.all(logs.map((log) => log.refresh()));
    return logs.find((log) => log.problem)?.problem;
  }

  #observe(pod: Pod, { takenOver = false } = {}): void {
    const functionUid = labelOf(pod, 'functionUid');
    if (!functionUid) return;
    const followed = this.#followed.get(pod.metadata.uid) ?? {
      functionUid,
      takenOver,
      reading: new AbortController(),
      logs: new Map(),
      ended: new Map(),
    };
    this.#followed.set(pod.metadata.uid, followed);
    for (const status of pod.status?.containerStatuses ?? []) {
      // The leader of that time has told of it.
      const earlierRun = takenOver && status.lastState?.terminated?.containerID;
      if (earlierRun) followed.ended.set(status.name, earlierRun);
      if (status.name !== fetcherContainer) this.#observeContainer(pod, status, followed);
    }
  }

  #observeContainer(pod: Pod, status: ContainerStatus, followed: Followed): void {
    const { name, containerID, state, lastState } = status;
    if (containerID) {
      const log = followed.logs.get(name) ?? this.#logOf(pod, name, followed);
      followed.logs.set(name, log);
      log.observe(containerID);
    }
    const ending = state?.terminated ?? lastState?.terminated;
    if (ending?.containerID && followed.ended.get(name) !== ending.containerID) {
      followed.ended.set(name, ending.containerID);
      const notice = { requestId: undefined, lines: [noticeOf(ending)] };
      if (isCrash(pod, ending)) this.#write(pod, this.#basics.clock.now(), notice);
    }
  }

  #logOf(pod: Pod, container: string, { reading, takenOver }: Followed): ContainerLog {
    const { namespace, name, uid } = pod.metadata;
    const source = `${uid}/${container}`;
    return new ContainerLog({
      clock: this.#basics.clock,
      logs: this.#logs,
      streams: this.#streams,
      node: pod.status?.hostIP ?? '',
      pod: { namespace, name },
      container,
      signal: reading.signal,
      takenOver,
      bookmark: () => this.#bookmarks.bookmarkOf(source),
      stage: () => {
        const current = this.#pods.get(namespace, name);
        return current?.metadata.uid === uid ? stageOf(current, container) : 'gone';
      },
      write: (at, written, stamp) =>
        this.#write(pod, at, written, stamp === undefined ? undefined : { source, stamp }),
    });
  }

  #write(pod: Pod, at: number, written: CallLines, bookmark?: Output['bookmark']): void {
    this.#listeners.emit({
      namespace: pod.metadata.namespace,
      functionName: podMarks.read(pod, 'functionName') ?? '',
      functionUid: labelOf(pod, 'functionUid') ?? '',
      instance: pod.metadata.name,
      at,
      ...written,
      notice: !bookmark,
      bookmark,
    });
  }

  #letGo({ metadata: { uid } }: Pod): void {
    const followed = this.#followed.get(uid);
    this.#followed.delete(uid);
    if (followed) this.#basics.clock.after(lingerMs, () => followed.reading.abort());
  }
}

function stageOf({ metadata, status }: Pod, container: string): Stage {
  const runs = status?.containerStatuses?.some(({ name, state }) => name === container && state?.running);
  if (!runs) return 'ended';
  return metadata.deletionTimestamp ? 'ending' : 'running';
}

type Ending = NonNullable<ContainerState['terminated']>;

/** We delete a pod as soon as a call finds it dead, which is often before the kubelet has said so. */
function isCrash({ metadata }: Pod, { exitCode, reason }: Ending): boolean {
  const stoppedOrKilled = [0, 128 + 15, 128 + 9].includes(exitCode) && reason !== 'OOMKilled';
  return !metadata.deletionTimestamp || !stoppedOrKilled;
}

function noticeOf({ exitCode, reason }: Ending): string {
  return reason === 'OOMKilled'
    ? 'The instance was ended because it passed its memory limit.'
    : `The instance exited with code ${exitCode}.`;
}
