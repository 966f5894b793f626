import { Refusal } from '../data/errors.ts';
import { mutate, request } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { FormError, Submit, SubmittedForm } from '../forms/form.tsx';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { useDraftForm } from '../forms/use-draft-form.ts';
import { type Prepare, useSubmission } from '../forms/use-submission.ts';
import { CreateFunctionDocument, FunctionIdDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { Button } from '../ui/button.tsx';
import { Card, NotFound, PageHeader } from '../ui/layout.tsx';
import { navigate, paths } from '../ui/navigation.tsx';
import { Notice } from '../ui/notice.tsx';
import { DeployError } from './deploy/deploy-error.tsx';
import { BuildSecretField, ImageFields, useEnvironmentChoices } from './deploy/fields.tsx';
import { type Deployed, outcomeOf } from './deploy/outcome.ts';
import { useZipUpload } from './deploy/use-zip-upload.tsx';
import { CodeEditor } from './editor/code-editor.tsx';
import { Details } from './new-function-details.tsx';
import { blankFunction, inputOf } from './new-function-values.ts';
import { starters } from './starters.ts';
import { newFunctionDrafts } from './undeployed-code.ts';

const sources = [
  { id: 'code', icon: 'code', label: 'Write code' },
  { id: 'zip', icon: 'upload', label: 'Upload zip' },
  { id: 'image', icon: 'grid', label: 'Use an image' },
] as const;

export function NewFunctionPage({ namespace }: { namespace: string }) {
  const { mayDeploy, backend } = useViewer();
  const { changeable, suspended, retired } = useTenant();
  const form = useDraftForm(newFunctionDrafts + namespace, blankFunction);
  const { values, field } = form;
  const environment = useEnvironmentChoices()?.find(({ name }) => name === values.environment);
  const language = values.environment ? environment?.language : values.language;
  const code = values.typed ? values.code : language ? starters[language] : '';
  const zip = useZipUpload();
  const name = values.name.trim();
  const submission = useSubmission<Deployed>({
    title: `Create ${name}`,
    showLate: outcomeOf,
    onDone: () => navigate(paths.function(namespace, name)),
  });
  if (!mayDeploy) return <NotFound what="such page" />;

  async function upload(signal: AbortSignal): Promise<string> {
    // The server would say so too, but only after the whole upload.
    if ((await request(FunctionIdDocument, { namespace, name })).function)
      throw new Refusal([
        { code: 'ALREADY_EXISTS', field: ['name'], message: `The function "${name}" already exists.` },
      ]);
    return zip.upload(signal);
  }

  async function create({ prepare }: { prepare: Prepare }): Promise<Deployed> {
    const { createFunction } = await mutate(CreateFunctionDocument, {
      ...inputOf(values),
      namespace,
      code: values.source === 'code' ? code : undefined,
      upload: values.source === 'zip' ? await prepare(upload) : undefined,
    });
    form.forget();
    return createFunction.function;
  }

  function write(text: string, typed: boolean): void {
    field('code').onChange(text);
    field('typed').onChange(typed);
  }

  const { stage } = submission;
  const busy = stage === 'preparing' || stage === 'sent';
  const actions = (
    <>
      {values.source === 'code' && values.typed && !busy && (
        <ConfirmButton
          variant="quiet"
          verb="Discard"
          subject="your code"
          action={async () => write('', false)}
        >
          The editor goes back to the starter for the language.
        </ConfirmButton>
      )}
      {sources
        .filter(({ id }) => id !== values.source && (id !== 'image' || backend === 'kubernetes'))
        .map(({ id, icon, label }) => (
          <Button key={id} icon={icon} disabled={busy} onClick={() => field('source').onChange(id)}>
            {label}
          </Button>
        ))}
    </>
  );

  return (
    <>
      <PageHeader
        title="New function"
        detail="It gets a route of its own, and its code is checked by loading it on one instance."
      />
      {!changeable && (
        <Notice tone="warning">
          This tenant is {retired ? 'retired' : suspended ? 'suspended' : 'not set up yet'}, so it cannot get
          a new function now. What you type here is kept.
        </Notice>
      )}
      <SubmittedForm
        title={`Create ${name}`}
        className="columns"
        form={form}
        submission={submission}
        onSubmit={create}
      >
        <Card title="Source" actions={actions}>
          {values.source === 'code' ? (
            <CodeEditor
              language={language ?? undefined}
              value={code}
              readOnly={busy}
              onChange={(text) => write(text, true)}
            />
          ) : values.source === 'zip' ? (
            <div className="form padded">
              {zip.field}
              <BuildSecretField field={field('buildSecret')} />
            </div>
          ) : (
            <div className="form padded">
              <ImageFields field={field} />
            </div>
          )}
        </Card>
        <Card title="Details">
          <div className="form padded">
            <fieldset className="form" disabled={busy}>
              <Details form={form} language={language} />
            </fieldset>
            <FormError show={(error) => <DeployError error={error} />} />
            {changeable && <Submit>Deploy</Submit>}
            {stage === 'preparing' && <Button onClick={submission.leave}>Cancel</Button>}
            {stage === 'sent' && (
              <span className="muted sent" role="status">
                Sent. Leaving this page does not stop it.
              </span>
            )}
          </div>
        </Card>
      </SubmittedForm>
    </>
  );
}
