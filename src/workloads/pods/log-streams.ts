/** Beside the kubelet's and the container runtime's own, this leaves most of the 128 that Linux allows by default. */
const mostPerNode = 16;

/** How much a container would gain from a stream just now. */
type Need = () => number;

/**
 * Decides which containers' logs are streamed. For each stream the kubelet takes one of its node's inotify
 * instances, and without any left neither `kubectl logs -f` nor a restarted kubelet works.
 */
export class LogStreams {
  readonly #most: number;
  readonly #byNode = new Map<string, Map<AbortController, Need>>();

  constructor(most = mostPerNode) {
    this.#most = most;
  }

  /** Runs `follow` if the node has room, or a stream that is needed much less. `stream` is aborted to make room. */
  async runIfRoom(
    node: string,
    need: Need,
    stream: AbortController,
    follow: () => Promise<void>,
  ): Promise<void> {
    const open = this.#byNode.get(node) ?? new Map<AbortController, Need>();
    if (open.size >= this.#most) {
      const [least] = [...open].sort(([, a], [, b]) => a() - b());
      // With no margin, two containers that are alike would keep taking it from each other.
      if (!least || need() <= 2 * least[1]()) return;
      open.delete(least[0]);
      least[0].abort();
    }
    this.#byNode.set(node, open.set(stream, need));
    try {
      await follow();
    } finally {
      if (open.delete(stream) && open.size === 0) this.#byNode.delete(node);
    }
  }
}
