import { useEffect, useState } from 'react';
import { follow, type StreamEvent } from '../../client/follow.ts';
import { failure, type Operation } from './requests.ts';
import { useSocket } from './socket.tsx';
import { throttle } from './throttle.ts';
import type { Loading } from './use-query.ts';
import { useStable } from './use-stable.ts';

type Named = { readonly name: string };

/** A subscription with cursors, and how each of its events changes the items, by name. */
export interface ListStream<Event, Item, Variables> {
  readonly operation: Operation<Record<string, Event>, Variables>;
  apply(items: Map<string, Item>, event: Event): void;
}

/** A stream's items, sorted by name. They stay on show through a lost connection, and resume from the cursor. */
export function useLiveList<
  Event extends StreamEvent,
  Item extends Named,
  Variables extends Record<string, unknown>,
>(stream: ListStream<Event, Item, Variables>, given: NoInfer<Variables>): Loading<readonly Item[]> {
  const variables = useStable(given);
  const { client } = useSocket();
  const [state, setState] = useState<Loading<readonly Item[]>>({});

  useEffect(() => {
    if (!client) return;
    const publish = throttle(() => setState({ data: [...following.items.values()].sort(byName) }));
    const following = follow(
      client,
      { query: String(stream.operation), variables, apply: stream.apply },
      {
        onChange: publish.request,
        onError(error) {
          publish.cancel();
          setState({ error: Array.isArray(error.cause) ? failure(error.cause) : error });
        },
      },
    );
    return () => {
      following.stop();
      publish.cancel();
    };
  }, [client, stream, variables]);

  return state;
}

const byName = (a: Named, b: Named): number => (a.name < b.name ? -1 : 1);
