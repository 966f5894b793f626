import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { AbortCanaryDocument, type CanaryFragment, PromoteCanaryDocument } from '../generated/operations.ts';
import { ConfirmButton, FormDialog } from '../ui/dialog.tsx';
import { type FormValues, TextField } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import type { FunctionProps } from './function-props.ts';

export function Canary({ selector, refresh, canary }: FunctionProps & { canary: CanaryFragment }) {
  const { revision, percent, since } = canary;
  const { mayManage, mayDeploy } = useViewer();
  const actions = mayManage && (
    <>
      <ConfirmButton
        verb="Abort"
        subject={`revision ${revision}`}
        action={() => mutate(AbortCanaryDocument, selector).then(refresh)}
      >
        The canary ends, and gets no more calls.
      </ConfirmButton>
      {since && mayDeploy && (
        <ConfirmButton
          variant="primary"
          verb="Promote"
          subject={`revision ${revision}`}
          action={() => mutate(PromoteCanaryDocument, selector).then(refresh)}
        >
          It takes over all of the calls.
        </ConfirmButton>
      )}
    </>
  );
  return (
    <Card title="Canary" actions={actions}>
      <div className="padded">
        <strong role="status">
          {since
            ? `Revision ${revision} gets ${percent}% of the calls.`
            : `Revision ${revision} gets no calls yet. It will get ${percent}% if it passes its check.`}
        </strong>
        <p className="muted">{rulesOf(canary)}</p>
      </div>
    </Card>
  );
}

function rulesOf({ stepPercent, stepSeconds, maxErrorPercent, minCalls }: CanaryFragment): string {
  const growth =
    stepPercent > 0
      ? `Its share grows by ${stepPercent} points after each step.`
      : 'Its share does not grow by itself.';
  const retreat =
    maxErrorPercent < 100
      ? `It is rolled back if more than ${maxErrorPercent}% of its calls in a step fail.`
      : 'Failed calls never roll it back.';
  const calls = minCalls === 1 ? 'one call' : `${minCalls} calls`;
  return `${growth} ${retreat} A step lasts at least ${stepSeconds} s, and is judged once it has had ${calls}.`;
}

/** Asks only for the share. The deploy itself, and its error, belong to the editor. */
export function CanaryDialog({ onStart, onClose }: { onStart(percent: number): void; onClose(): void }) {
  async function start({ text }: FormValues): Promise<void> {
    onStart(Number(text('percent')));
    onClose();
  }
  return (
    <FormDialog title="Deploy as a canary" submit="Start canary" onSubmit={start} onClose={onClose}>
      <TextField
        label="Share of the calls, in percent"
        name="percent"
        type="number"
        min={1}
        max={99}
        required
        defaultValue={10}
        hint="The revision that is serving keeps the rest until you promote the canary."
      />
    </FormDialog>
  );
}
