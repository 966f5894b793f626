import type { Client } from 'graphql-ws';

export type StreamStatus = 'connecting' | 'live' | 'reconnecting' | 'stopped';

export interface StreamEvent {
  readonly kind: string;
  readonly cursor: string | null;
}

/** A subscription with snapshots and cursors, and how its events change a map. */
export interface Stream<Event extends StreamEvent, Item> {
  /** Takes an `$after` variable, and selects one field. */
  readonly query: string;
  readonly variables: Readonly<Record<string, unknown>>;
  apply(items: Map<string, Item>, event: Event): void;
}

export interface FollowHandlers<Event, Item> {
  /** Every event, once and in order. */
  onEvent?(event: Event): void;
  /** The items have changed. A snapshot causes one call, when it is complete. */
  onChange?(items: ReadonlyMap<string, Item>): void;
  onStatus?(status: StreamStatus): void;
  /** Something that trying again cannot mend, such as a bad token. The stream has stopped. */
  onError?(error: Error): void;
}

export interface Follow<Item> {
  /** Always a state that the server once had: never half of a snapshot. */
  readonly items: ReadonlyMap<string, Item>;
  readonly status: StreamStatus;
  /** Call it before disposing of the client, which would otherwise be connected again. */
  stop(): void;
}

type GraphQLErrors = ReadonlyArray<{ message: string; extensions?: { code?: unknown } }>;

const retry = { firstMs: 100, maxMs: 3000 };

/**
 * Keeps a map in step with a stream, across lost connections and restarts of the server.
 *
 * graphql-ws would repeat the subscription with its first variables, replaying or skipping events. So
 * when the socket closes, this drops the subscription and makes a new one from the latest cursor.
 */
export function follow<Event extends StreamEvent, Item>(
  client: Pick<Client, 'subscribe' | 'on'>,
  stream: Stream<Event, Item>,
  handlers: FollowHandlers<Event, Item>,
): Follow<Item> {
  let cursor: string | undefined;
  let snapshot: Map<string, Item> | undefined;
  let failures = 0;
  let endAttempt = (): void => {};
  const state = {
    items: new Map<string, Item>(),
    status: 'connecting' as StreamStatus,
    stop: () => end('stopped'),
  };

  function setStatus(status: StreamStatus): void {
    if (state.status === status || state.status === 'stopped') return;
    state.status = status;
    handlers.onStatus?.(status);
  }

  function end(status: StreamStatus): void {
    endAttempt();
    setStatus(status);
  }

  function receive(event: Event): void {
    if (event.kind === 'RESET') snapshot = new Map();
    else if (event.kind !== 'SYNCED') stream.apply(snapshot ?? state.items, event);
    const changed = event.kind === 'SYNCED' ? snapshot !== undefined : snapshot === undefined;
    if (event.kind === 'SYNCED') {
      state.items = snapshot ?? state.items;
      snapshot = undefined;
      failures = 0;
    }
    cursor = event.cursor ?? undefined;
    handlers.onEvent?.(event);
    if (changed && state.status !== 'stopped') handlers.onChange?.(state.items);
    if (event.kind === 'SYNCED') setStatus('live');
  }

  function resumeLater(): void {
    endAttempt();
    const timer = setTimeout(
      subscribe,
      Math.min(retry.firstMs * 2 ** failures++, retry.maxMs) * (1 - Math.random() / 2),
    );
    endAttempt = () => clearTimeout(timer);
    setStatus('reconnecting');
  }

  function failed(errors: GraphQLErrors): void {
    if (errors.every((error) => error.extensions?.code === 'UNAVAILABLE')) {
      resumeLater();
      return;
    }
    end('stopped');
    handlers.onError?.(new Error(errors.map((error) => error.message).join(' '), { cause: errors }));
  }

  function subscribe(): void {
    let current = true;
    const ifCurrent =
      <T>(handle: (value: T) => void) =>
      (value: T): void => {
        if (current) handle(value);
      };
    snapshot = cursor === undefined ? new Map() : undefined;
    const stopListening = client.on('closed', ifCurrent(resumeLater));
    const unsubscribe = client.subscribe<Record<string, Event>>(
      { query: stream.query, variables: { ...stream.variables, after: cursor } },
      {
        next: ifCurrent(({ data, errors }) => {
          const [event] = Object.values(data ?? {});
          if (event) receive(event);
          else failed(errors ?? []);
        }),
        error: ifCurrent((error) => (Array.isArray(error) ? failed(error) : resumeLater())),
        complete: ifCurrent<void>(resumeLater),
      },
    );
    endAttempt = () => {
      current = false;
      stopListening();
      unsubscribe();
    };
  }

  subscribe();
  return state;
}
