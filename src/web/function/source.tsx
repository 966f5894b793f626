import { useState } from 'react';
import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { UpdateFunctionDocument, type UpdateFunctionInput } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton, FormDialog } from '../ui/dialog.tsx';
import { type FormValues, TextField } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/notice.tsx';
import { Badge, tones } from '../ui/status.tsx';
import { useAction } from '../ui/use-action.ts';
import { CanaryDialog } from './canary.tsx';
import { DeployError } from './deploy-error.tsx';
import { CodeEditor } from './editor/code-editor.tsx';
import type { FunctionProps } from './function-props.ts';
import { SkipCheck, wantsCheck } from './skip-check.tsx';
import { chosenStyle, StyleField } from './style-field.tsx';
import { useDraft } from './use-draft.ts';
import { useZipUpload } from './use-zip-upload.tsx';

export function Source(props: FunctionProps) {
  const { selector, fn, refresh } = props;
  const editable = useViewer().mayDeploy && !fn.image;
  const [stored, setDraft] = useDraft(fn.id);
  const draft = stored?.code === fn.code || fn.code == null ? undefined : stored;
  const overtaken = draft !== undefined && draft.basis !== fn.revision;

  const latest = fn.revisions.find(({ number }) => number === fn.revision);
  const [triedCanary, setTriedCanary] = useState(false);

  const deploy = useAction(async (options: Pick<UpdateFunctionInput, 'check' | 'canary'> = {}) => {
    if (!draft) return;
    setTriedCanary(options.canary !== undefined);
    // `fn.revision` is the new one during its check, and must be read again if that fails.
    await mutate(UpdateFunctionDocument, {
      ...selector,
      ...options,
      code: draft.code,
      expectedRevision: fn.revision,
    }).finally(refresh);
    setDraft(undefined);
  });

  const standing = latest && latest.state !== 'SERVING' && (
    <Badge tone={tones[latest.state]}>
      Revision {latest.number}: {latest.state.toLowerCase()}
    </Badge>
  );
  const actions = editable && (
    <>
      {draft ? (
        <>
          <Button variant="quiet" disabled={deploy.pending} onClick={() => setDraft(undefined)}>
            Discard changes
          </Button>
          <DialogButton
            disabled={deploy.pending}
            dialog={(close) => (
              <CanaryDialog onStart={(percent) => deploy.run({ canary: { percent } })} onClose={close} />
            )}
          >
            Deploy as canary
          </DialogButton>
        </>
      ) : (
        <DialogButton
          icon="upload"
          disabled={deploy.pending}
          dialog={(close) => <UploadDialog {...props} onClose={close} />}
        >
          Upload zip
        </DialogButton>
      )}
      {fn.code != null && (
        <Button variant="primary" disabled={!draft} pending={deploy.pending} onClick={() => deploy.run()}>
          Deploy
        </Button>
      )}
    </>
  );

  return (
    <Card
      title="Source"
      actions={
        <>
          {standing}
          {actions}
        </>
      }
    >
      {overtaken && !deploy.pending && (
        <Notice tone="warning">
          The function has moved to revision {fn.revision} since you began these changes. Deploying replaces
          it.
        </Notice>
      )}
      <DeployError error={deploy.error} fn={fn}>
        {/* Unchecked code gets all of the calls, which is not what somebody who wanted a canary asked for. */}
        {draft && !triedCanary && (
          <Button onClick={() => deploy.run({ check: false })}>Deploy without the check</Button>
        )}
      </DeployError>
      {fn.code == null ? (
        <Empty
          icon="upload"
          title={fn.image ? 'This function is a container image' : 'This function is an archive'}
        >
          {fn.image ?? 'Only a single file can be edited here. Upload a zip to deploy a new revision.'}
        </Empty>
      ) : (
        <CodeEditor
          language={fn.language ?? undefined}
          value={draft?.code ?? fn.code}
          readOnly={!editable || deploy.pending}
          onChange={(code) =>
            setDraft(code === fn.code ? undefined : { code, basis: draft?.basis ?? fn.revision })
          }
          onSave={editable ? deploy.run : undefined}
        />
      )}
    </Card>
  );
}

function UploadDialog({ selector, fn, refresh, onClose }: FunctionProps & { onClose(): void }) {
  const zip = useZipUpload();
  async function deploy(values: FormValues): Promise<void> {
    const entrypoint = values.text('entrypoint').trim();
    await mutate(UpdateFunctionDocument, {
      ...selector,
      upload: await zip.upload(),
      style: chosenStyle(values),
      // One that was left as it is may not suit another style.
      entrypoint: entrypoint === (fn.entrypoint ?? '') ? undefined : entrypoint,
      check: wantsCheck(values),
    }).finally(refresh);
    onClose();
  }
  return (
    <FormDialog
      title="Deploy a zip"
      submit="Deploy"
      onSubmit={deploy}
      onClose={onClose}
      showError={(error) => <DeployError error={error} fn={fn} />}
    >
      {zip.field}
      <TextField
        label="Entrypoint"
        name="entrypoint"
        defaultValue={fn.entrypoint ?? ''}
        hint="Empty for the language's default."
      />
      <StyleField unchosen="As it is" />
      <SkipCheck />
    </FormDialog>
  );
}
