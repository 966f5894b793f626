import { type ReactNode, useEffect, useRef, useState } from 'react';
import { asError } from '../data/errors.ts';
import { reserveToast } from '../ui/toasts.tsx';

/** Runs a step that changes nothing yet, such as an upload. Cancelling ends it, and what would follow it. */
export type Prepare = <Result>(step: (signal: AbortSignal) => Promise<Result>) => Promise<Result>;

export interface SubmissionOptions<Result> {
  /** Such as `Purge acme`. It names the action to a user who has gone elsewhere. */
  readonly title: string;
  /** Not called if the user has left meanwhile, so it may close a dialog or go to another page. */
  onDone?(result: Result): void;
  /** What a user who has left must still be shown, such as a new token's secret. */
  showLate?(result: Result): ReactNode;
}

export interface Submission<Result> {
  /** While `preparing` it can be cancelled. Once it is `sent`, it cannot. */
  readonly stage: 'idle' | 'preparing' | 'sent' | 'done';
  readonly error?: Error;
  /** Does nothing while another run is under way. */
  run(action: (prepare: Prepare) => Promise<Result>): Promise<void>;
  /** Aborts the run if it can, and otherwise reports its outcome on whichever page is open by then. */
  leave(): void;
}

interface Run {
  readonly aborter: AbortController;
  readonly toast: ReturnType<typeof reserveToast>;
  readonly title: string;
  readonly pathname: string;
  preparing: boolean;
  left: boolean;
}

/** An action that the user may walk away from, and that never claims more or less than happened. */
export function useSubmission<Result>({
  title,
  onDone,
  showLate,
}: SubmissionOptions<Result>): Submission<Result> {
  const [state, setState] = useState<Pick<Submission<Result>, 'stage' | 'error'>>({ stage: 'idle' });
  const current = useRef<Run>(undefined);
  const mounted = useRef(false);

  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
      const run = current.current;
      // Not so a dialog that goes with the object that it has just deleted: its user is still waiting.
      if (run && (run.preparing || run.pathname !== location.pathname)) leave(run);
    };
  }, []);

  async function start(action: (prepare: Prepare) => Promise<Result>): Promise<void> {
    if (current.current) return;
    const { pathname } = location;
    const aborter = new AbortController();
    const run: Run = { aborter, toast: reserveToast(title), title, pathname, preparing: false, left: false };
    const enter = (stage: 'preparing' | 'sent'): void => {
      run.preparing = stage === 'preparing';
      setState({ stage });
    };
    const prepare: Prepare = async (step) => {
      enter('preparing');
      const prepared = await step(aborter.signal);
      aborter.signal.throwIfAborted();
      enter('sent');
      return prepared;
    };

    current.current = run;
    enter('sent');
    try {
      const result = await action(prepare).finally(() => {
        current.current = undefined;
      });
      setState({ stage: 'done' });
      if (run.left || (!mounted.current && showLate))
        run.toast('good', showLate?.(result) ?? `${title}: done.`);
      else onDone?.(result);
    } catch (thrown) {
      if (aborter.signal.aborted) return setState({ stage: 'idle' });
      const error = asError(thrown);
      setState({ stage: 'idle', error });
      if (run.left || !mounted.current) run.toast('bad', `${title}: ${error.message}`);
    }
  }

  return { ...state, run: start, leave: () => current.current && leave(current.current) };
}

function leave(run: Run): void {
  if (run.left) return;
  run.left = true;
  if (run.preparing) run.aborter.abort();
  const state = run.preparing ? 'cancelled. Nothing was changed.' : 'already sent, so it goes on.';
  run.toast(run.preparing ? 'neutral' : 'busy', `${run.title}: ${state}`);
}
