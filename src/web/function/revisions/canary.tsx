import { useState } from 'react';
import { mutate } from '../../data/requests.ts';
import { useQuery } from '../../data/use-query.ts';
import { useViewer } from '../../data/viewer.ts';
import { ConfirmButton, FormDialog } from '../../forms/form-dialog.tsx';
import { useForm } from '../../forms/use-form.ts';
import {
  AbortCanaryDocument,
  type CanaryFragment,
  CanaryStepDocument,
  type FunctionDetailFragment,
  PromoteCanaryDocument,
  type PromoteCanaryInput,
} from '../../generated/operations.ts';
import { useTenant } from '../../tenant/tenant-scope.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { formatCount, formatRelative } from '../../ui/format.ts';
import { Card } from '../../ui/layout.tsx';
import { Link, paths } from '../../ui/navigation.tsx';
import { Notice } from '../../ui/notice.tsx';
import { useNow } from '../../ui/time.tsx';
import { ShareField } from '../deploy/canary-fields.tsx';
import type { FunctionProps } from '../function-props.ts';

type CanaryProps = FunctionProps & { canary: CanaryFragment };

/** The canary, or how it ended: to whoever watched it, and to anyone if `withOutcome` is set. */
export function CanaryStatus({ withOutcome, ...props }: FunctionProps & { withOutcome: boolean }) {
  const { canary } = props.fn;
  const [watched, setWatched] = useState(false);
  if (canary && !watched) setWatched(true);
  // The key closes a dialog that was opened for an earlier canary.
  if (canary) return <Canary key={canary.revision} {...props} canary={canary} />;
  return (watched || withOutcome) && <Outcome fn={props.fn} />;
}

function Outcome({ fn }: { fn: FunctionDetailFragment }) {
  const [newest] = fn.revisions;
  if (!newest?.asCanary || (newest.error && fn.statusMessage?.includes(newest.error))) return null;
  return (
    <Notice tone="neutral">
      {newest.error && !newest.active
        ? `The last canary, revision ${newest.number}, did not take over. ${newest.error}`
        : `The last canary, revision ${newest.number}, was promoted.`}
    </Notice>
  );
}

function Canary(props: CanaryProps) {
  const { selector, fn, canary } = props;
  const { revision, percent, since } = canary;
  const { mayManage, mayDeploy } = useViewer();
  const { exists, changeable, callable } = useTenant();
  const target = { ...selector, expectedId: fn.id, expectedRevision: revision };
  const actions = (
    <>
      {mayManage && exists && (
        <ConfirmButton
          verb="Abort"
          subject={`revision ${revision}`}
          action={() => mutate(AbortCanaryDocument, target)}
        >
          The canary ends, and gets no more calls.
        </ConfirmButton>
      )}
      {since && mayDeploy && changeable && (
        <>
          <DialogButton dialog={(close) => <ShareDialog target={target} percent={percent} onClose={close} />}>
            Change share
          </DialogButton>
          <ConfirmButton
            variant="primary"
            verb="Promote"
            subject={`revision ${revision}`}
            action={() => mutate(PromoteCanaryDocument, target)}
          >
            It takes over all of the calls.
          </ConfirmButton>
        </>
      )}
    </>
  );
  const running = callable && since;
  const waitsFor = callable ? 'if it passes its check' : 'once its tenant takes calls again';
  return (
    <Card title="Canary" actions={actions}>
      <div className="padded canary">
        <strong role="status">
          {running
            ? `Revision ${revision} gets ${percent}% of the calls.`
            : `Revision ${revision} gets no calls now. It will get ${percent}% ${waitsFor}.`}
        </strong>
        <progress aria-label="Share of the canary" max={100} value={running ? percent : 0} />
        {running && <Step {...props} since={since} />}
        <p className="muted">
          {rulesOf(canary)}{' '}
          <Link
            className="inline-link"
            to={`${paths.function(selector.namespace, fn.name)}/revisions?revision=${revision}`}
          >
            See its changes
          </Link>
        </p>
      </div>
    </Card>
  );
}

function Step({ selector, canary, since }: CanaryProps & { since: string }) {
  const { percent, stepPercent, stepSeconds, maxErrorPercent, minCalls } = canary;
  const judged = useQuery(CanaryStepDocument, selector, { pollMs: 2000, refreshOn: since }).data?.function
    ?.canary;
  const step = judged?.since === since ? judged.step : undefined;
  const msLeft = Date.parse(since) + stepSeconds * 1000 - useNow();
  const lacking = step ? minCalls - step.calls : 0;
  const next = Math.min(100, percent + stepPercent);
  const when =
    msLeft >= 1000
      ? `${formatRelative(msLeft)}${lacking > 0 ? ' at the earliest' : ''}`
      : lacking > 0
        ? 'once it has had enough calls'
        : 'once this step is judged';
  return (
    <dl>
      <div>
        <dt>Calls in this step</dt>
        <dd>
          {step ? formatCount(step.calls) : '–'} <small>{formatCount(minCalls)} needed</small>
        </dd>
      </div>
      <div>
        <dt>Errors in this step</dt>
        <dd>
          {step ? formatCount(step.errors) : '–'}
          {step && step.calls > 0 && ` (${Number(((100 * step.errors) / step.calls).toFixed(1))}%)`}{' '}
          {maxErrorPercent < 100 && <small>{maxErrorPercent}% allowed</small>}
        </dd>
      </div>
      <div>
        <dt>Next step</dt>
        <dd>
          {stepPercent > 0 ? `${next}%` : 'By hand'} <small>{stepPercent > 0 && when}</small>
        </dd>
      </div>
    </dl>
  );
}

function rulesOf({ percent, stepPercent, stepSeconds, maxErrorPercent }: CanaryFragment): string {
  const steps = Math.ceil((100 - percent) / stepPercent);
  const growth =
    stepPercent > 0
      ? `Its share grows by ${stepPercent} points after each step of at least ${stepSeconds} s, so it takes over after ${steps === 1 ? 'this step' : `${steps} steps`}.`
      : `Its share does not grow by itself, and each step lasts at least ${stepSeconds} s.`;
  const retreat =
    maxErrorPercent < 100
      ? `It is rolled back if more than ${maxErrorPercent}% of its calls in a step fail.`
      : 'Failed calls never roll it back.';
  return `${growth} ${retreat}`;
}

function ShareDialog({
  target,
  percent,
  onClose,
}: {
  target: PromoteCanaryInput;
  percent: number;
  onClose(): void;
}) {
  const form = useForm({ percent: String(percent) });
  return (
    <FormDialog
      title={`Change the share of revision ${target.expectedRevision}`}
      submit="Save"
      form={form}
      editing
      onSubmit={({ values }) => mutate(PromoteCanaryDocument, { ...target, percent: Number(values.percent) })}
      onClose={onClose}
    >
      <ShareField field={form.field('percent')} />
    </FormDialog>
  );
}
