import { useState } from 'react';
import { Refusal } from '../data/errors.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { useSubmission } from '../forms/use-submission.ts';
import type { RevisionRowFragment, UpdateFunctionInput } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { Button, CopyButton } from '../ui/button.tsx';
import { Card } from '../ui/layout.tsx';
import { Empty, ErrorNotice, Notice, Placeholder } from '../ui/notice.tsx';
import { CanaryDialog, ImageDialog, ZipDialog } from './deploy/deploy-dialogs.tsx';
import { DeployError } from './deploy/deploy-error.tsx';
import { type Deployed, deploy, outcomeOf } from './deploy/outcome.ts';
import { CodeEditor } from './editor/code-editor.tsx';
import type { FunctionProps } from './function-props.ts';
import { Difference } from './revisions/difference.tsx';
import { RevisionBadge } from './revisions/revision-badge.tsx';
import { useSource } from './use-source.ts';

type Rollout = Pick<UpdateFunctionInput, 'check' | 'canary'>;

export function Source(props: FunctionProps) {
  const { selector, fn } = props;
  const { changeable } = useTenant();
  const mayDeploy = useViewer().mayDeploy && changeable;
  const editable = mayDeploy && !fn.image;
  const { source, error, refresh, draft, overtaken, edit, keepMine, discard } = useSource(props);
  const shown = fn.revisions.find(({ number }) => number === source?.revision);
  // Not with their buttons, which come and go during a deploy.
  const [dialog, setDialog] = useState<'upload' | 'canary'>();
  const dialogProps = { ...props, onClose: () => setDialog(undefined) };

  async function send(rollout: Rollout): Promise<Deployed> {
    if (!draft || overtaken)
      throw new Error('Nothing was deployed. Somebody else has deployed since you began these changes.');
    const deployed = await deploy({
      ...selector,
      ...rollout,
      code: draft.code,
      expectedId: fn.id,
      expectedRevision: source?.revision,
    });
    discard();
    return deployed;
  }
  const submission = useSubmission({ title: `Deploy ${fn.name}`, showLate: outcomeOf });
  const pending = submission.stage === 'sent';
  // An error is about the changes that it met, and goes with them.
  const [pastError, setPastError] = useState<Error>();
  if (!draft && submission.error !== pastError) setPastError(submission.error);
  const refusal =
    submission.error === pastError || isOutdated(submission.error) ? undefined : submission.error;
  const deployable = editable && !!draft && !!source && !overtaken;
  const start = (rollout: Rollout = {}): void => void (deployable && submission.run(() => send(rollout)));

  const actions = (
    <>
      {draft && !overtaken && !pending && <Discard discard={discard} />}
      {mayDeploy && !draft && (
        <Button icon="upload" aria-haspopup="dialog" onClick={() => setDialog('upload')}>
          {fn.image ? 'Deploy an image' : 'Upload zip'}
        </Button>
      )}
      {deployable && fn.servingRevision != null && (
        <Button aria-haspopup="dialog" disabled={pending} onClick={() => setDialog('canary')}>
          Deploy as canary
        </Button>
      )}
      {editable && (draft || source?.code != null) && (
        <Button
          variant="primary"
          disabled={!deployable && !pending}
          pending={pending}
          onClick={() => start()}
        >
          Deploy
        </Button>
      )}
    </>
  );
  const code = draft?.code ?? source?.code;
  const edited = code !== source?.code;
  const subject = overtaken
    ? 'Your changes, in place of revision'
    : edited
      ? 'Your changes to revision'
      : 'Revision';

  return (
    <Card title="Source" actions={actions}>
      {shown && (
        <div className="source-line">
          <span>
            {subject} {shown.number}
          </span>
          <RevisionBadge revision={shown} />
          {edited && editable && fn.canary && !pending && (
            <span className="muted">Deploying ends the canary.</span>
          )}
          <span className="muted sent" role="status">
            {pending && 'Sent. Leaving this page does not stop it.'}
          </span>
        </div>
      )}
      {overtaken && draft && source && !pending ? (
        <>
          <Notice tone="warning">
            {draft.basis.id === fn.id
              ? `The function has moved to ${nameOf(shown)} since you began these changes.`
              : 'These changes were for a function of this name that has been deleted.'}
            {source.code == null && editable && ' Deploying them replaces all of its files with this one.'}
            <div className="row conflict-choices">
              {editable ? (
                <Button onClick={keepMine}>Keep mine</Button>
              ) : (
                <CopyButton text={draft.code} label="Copy your code" />
              )}
              <Discard discard={discard} />
            </div>
          </Notice>
          {source.code != null && (
            <Difference
              from={{ name: `revision ${source.revision}`, code: source.code }}
              to={{ name: 'your changes', code: draft.code }}
            />
          )}
        </>
      ) : (
        draft && (
          <DeployError error={refusal} fn={fn}>
            {deployable && <Button onClick={() => start({ check: false })}>Deploy without the check</Button>}
          </DeployError>
        )
      )}
      {error && (
        <div className="row padded">
          <ErrorNotice error={error} />
          <Button onClick={refresh}>Try again</Button>
        </div>
      )}
      {code != null ? (
        <CodeEditor
          language={fn.language ?? undefined}
          value={code}
          readOnly={!editable || pending}
          onChange={edit}
          onSave={editable ? () => start() : undefined}
        />
      ) : source ? (
        <Empty
          icon="upload"
          title={fn.image ? 'This function is a container image' : 'This function is an archive'}
        >
          {shown?.image ??
            fn.image ??
            `Only a single file can be shown here.${mayDeploy ? ' Upload a zip to deploy a new revision.' : ''}`}
        </Empty>
      ) : (
        !error && <Placeholder />
      )}
      {mayDeploy &&
        dialog === 'upload' &&
        (fn.image ? <ImageDialog {...dialogProps} /> : <ZipDialog {...dialogProps} />)}
      {mayDeploy && dialog === 'canary' && (
        <CanaryDialog {...dialogProps} onStart={(canary) => send({ canary })} />
      )}
    </Card>
  );
}

export function Discard({ discard }: { discard(): void }) {
  return (
    <ConfirmButton verb="Discard" subject="your changes" action={async () => discard()}>
      They have not been deployed, and are kept nowhere else.
    </ConfirmButton>
  );
}

/** The conflict that follows says this better, and the user may have settled it by now. */
const isOutdated = (error: Error | undefined): boolean =>
  error instanceof Refusal && error.fields.some((field) => field.startsWith('expected'));

function nameOf(revision: RevisionRowFragment | undefined): string {
  if (!revision) return 'another revision';
  return `revision ${revision.number}${revision.author ? `, by ${revision.author},` : ''}`;
}
