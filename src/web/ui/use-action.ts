import { useRef, useState } from 'react';
import { asError } from '../data/errors.ts';

/** Runs an action, never twice at once, and tells how that is going. */
export function useAction<Args extends unknown[]>(action: (...args: Args) => Promise<unknown>) {
  const [state, setState] = useState<{ pending: boolean; error?: Error }>({ pending: false });
  const running = useRef(false);

  async function run(...args: Args): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ pending: true });
    const error = await action(...args).then(() => undefined, asError);
    running.current = false;
    setState({ pending: false, error });
  }

  return { ...state, run };
}
