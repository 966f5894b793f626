import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { UpdateFunctionDocument } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { DialogButton, FormDialog } from '../ui/dialog.tsx';
import { type FormValues, TextField } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Empty, ErrorNotice, Notice } from '../ui/notice.tsx';
import { useAction } from '../ui/use-action.ts';
import { CodeEditor } from './editor/code-editor.tsx';
import type { FunctionProps } from './function-props.ts';
import { useDraft } from './use-draft.ts';
import { useZipUpload } from './use-zip-upload.tsx';

export function Source(props: FunctionProps) {
  const { selector, fn, refresh } = props;
  const editable = useViewer().mayManage && !fn.image;
  const [stored, setDraft] = useDraft(fn.id);
  const draft = stored?.code === fn.code || fn.code == null ? undefined : stored;
  const overtaken = draft !== undefined && draft.basis !== fn.revision;

  const deploy = useAction(async () => {
    if (!draft) return;
    await mutate(UpdateFunctionDocument, {
      ...selector,
      code: draft.code,
      expectedRevision: fn.revision,
    }).finally(refresh);
    setDraft(undefined);
  });

  const actions = editable && (
    <>
      {draft ? (
        <Button variant="quiet" onClick={() => setDraft(undefined)}>
          Discard changes
        </Button>
      ) : (
        <DialogButton icon="upload" dialog={(close) => <UploadDialog {...props} onClose={close} />}>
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
    <Card title="Source" actions={actions}>
      {overtaken && !deploy.pending && (
        <Notice tone="warning">
          Revision {fn.revision} was deployed after you began these changes. Deploying replaces it.
        </Notice>
      )}
      <ErrorNotice error={deploy.error} />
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
  async function deploy({ text }: FormValues): Promise<void> {
    await mutate(UpdateFunctionDocument, {
      ...selector,
      upload: await zip.upload(),
      entrypoint: text('entrypoint').trim(),
    });
    await refresh();
    onClose();
  }
  return (
    <FormDialog title="Deploy a zip" submit="Deploy" onSubmit={deploy} onClose={onClose}>
      {zip.field}
      <TextField
        label="Entrypoint"
        name="entrypoint"
        defaultValue={fn.entrypoint ?? ''}
        hint="Empty for the language's default."
      />
    </FormDialog>
  );
}
