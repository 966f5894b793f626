import { useEffect, useState } from 'react';
import type { GraphQLErrors } from './errors.ts';
import { failure, type Operation } from './requests.ts';
import { useSocket } from './socket.tsx';
import { throttle } from './throttle.ts';
import type { Loading } from './use-query.ts';
import { useStable } from './use-stable.ts';

const retryMs = 1000;

/**
 * Folds the events of a subscription that has no cursors. Such a stream begins anew on each connection,
 * and so does the fold. `fold` must keep its identity between renders.
 */
export function useSubscription<Result, Variables extends Record<string, unknown>, State>(
  operation: Operation<Result, Variables>,
  given: NoInfer<Variables>,
  fold: (state: State | undefined, event: NoInfer<Result>) => State,
  { enabled = true } = {},
): Loading<State> {
  const variables = useStable(given);
  const { client, status } = useSocket();
  const [state, setState] = useState<Loading<State>>({});

  useEffect(() => {
    if (!enabled || !client || status !== 'live') return;
    let data: State | undefined;
    let stop = (): void => {};
    const publish = throttle(() => setState({ data }));

    const failed = (errors: GraphQLErrors): void => {
      stop();
      const error = failure(errors);
      setState({ data, error });
      if (error.code !== 'UNAVAILABLE' && error.code !== 'RATE_LIMITED') return;
      const timer = setTimeout(subscribe, retryMs);
      stop = () => clearTimeout(timer);
    };

    const subscribe = (): void => {
      data = undefined;
      setState(({ data: shown }) => ({ data: shown }));
      stop = client.subscribe<Result>(
        { query: String(operation), variables },
        {
          next({ data: event, errors = [] }) {
            if (!event) return failed(errors);
            data = fold(data, event);
            publish.request();
          },
          // Anything but a list is the socket's own failure, which `status` reports.
          error: (errors) => Array.isArray(errors) && failed(errors),
          complete() {},
        },
      );
    };

    subscribe();
    return () => {
      stop();
      publish.cancel();
    };
  }, [enabled, client, status, operation, variables, fold]);

  return state;
}
