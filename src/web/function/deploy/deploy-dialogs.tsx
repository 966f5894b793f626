import { Checkbox, MoreFields, TextField } from '../../forms/controls.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { type FormModel, ifChanged, useForm } from '../../forms/use-form.ts';
import { commandIn, commandText } from '../../function-settings/command-text.ts';
import type { CanaryInput, FunctionDetailFragment, HandlerStyle } from '../../generated/operations.ts';
import type { FunctionProps } from '../function-props.ts';
import { CanaryFields, canaryOf, usualCanary } from './canary-fields.tsx';
import { DeployError } from './deploy-error.tsx';
import { BuildSecretField, ImageFields, SkipCheck, StyleField } from './fields.tsx';
import { type Deployed, deploy, outcomeOf } from './outcome.ts';
import { useZipUpload } from './use-zip-upload.tsx';

type DialogProps = FunctionProps & { onClose(): void };

const usualRollout = { asCanary: false, skipCheck: false, ...usualCanary };
type RolloutValues = typeof usualRollout;

const rolloutOf = (values: RolloutValues) =>
  values.asCanary ? { canary: canaryOf(values) } : { check: !values.skipCheck };

/** How the new revision comes to its calls. A canary is always checked, and needs a revision to stand beside. */
function RolloutFields({
  fn,
  field,
}: { fn: FunctionDetailFragment } & Pick<FormModel<RolloutValues>, 'field'>) {
  const asCanary = field('asCanary');
  return (
    <>
      {(fn.servingRevision != null || asCanary.value) && (
        <Checkbox
          label="Deploy as a canary"
          field={asCanary}
          apiNames={['canary']}
          hint="It gets only a share of the calls at first."
        />
      )}
      {asCanary.value ? <CanaryFields field={field} /> : <SkipCheck field={field('skipCheck')} />}
      {fn.canary?.since && <p className="muted">This ends the canary of revision {fn.canary.revision}.</p>}
    </>
  );
}

const deploying = (fn: FunctionDetailFragment) => ({
  submit: 'Deploy',
  showLate: outcomeOf,
  showError: (error: Error) => <DeployError error={error} fn={fn} />,
});

const lastDeployed = (fn: FunctionDetailFragment) =>
  fn.revisions.find(({ number }) => number === fn.revision);

export function ZipDialog({ selector, fn, onClose }: DialogProps) {
  const zip = useZipUpload();
  const form = useForm({
    entrypoint: lastDeployed(fn)?.entrypoint ?? '',
    style: (fn.style ?? '') as HandlerStyle | '',
    buildSecret: fn.buildSecret ?? '',
    ...usualRollout,
  });
  return (
    <FormDialog
      title={`Deploy a zip to ${fn.name}`}
      {...deploying(fn)}
      form={form}
      onSubmit={async ({ values, changes, prepare }) =>
        deploy({
          ...selector,
          expectedId: fn.id,
          upload: await prepare(zip.upload),
          // One that was left as it is may not suit another style, and the server then finds it afresh.
          entrypoint: changes.entrypoint?.trim(),
          style: changes.style || undefined,
          buildSecret: changes.buildSecret,
          ...rolloutOf(values),
        })
      }
      onClose={onClose}
    >
      {zip.field}
      <MoreFields label="Entrypoint, style and build secret">
        <TextField
          label="Entrypoint"
          field={form.field('entrypoint')}
          hint="Empty for the language's default."
        />
        <StyleField field={form.field('style')} language={fn.language} />
        <BuildSecretField field={form.field('buildSecret')} />
      </MoreFields>
      <RolloutFields fn={fn} field={form.field} />
    </FormDialog>
  );
}

export function ImageDialog({ selector, fn, onClose }: DialogProps) {
  const last = lastDeployed(fn);
  const form = useForm({
    image: last?.image ?? '',
    port: String(last?.port ?? ''),
    command: commandText(last?.command ?? []),
    ...usualRollout,
  });
  return (
    <FormDialog
      title={`Deploy an image to ${fn.name}`}
      {...deploying(fn)}
      form={form}
      onSubmit={({ values, changes }) =>
        deploy({
          ...selector,
          expectedId: fn.id,
          image: values.image.trim(),
          port: ifChanged(changes.port, Number),
          command: ifChanged(changes.command, commandIn),
          expectedRevision: fn.revision,
          ...rolloutOf(values),
        })
      }
      onClose={onClose}
    >
      <ImageFields field={form.field} />
      <RolloutFields fn={fn} field={form.field} />
    </FormDialog>
  );
}

/** For the editor's changes, which `onStart` sends. */
export function CanaryDialog({
  fn,
  onStart,
  onClose,
}: DialogProps & { onStart(canary: CanaryInput): Promise<Deployed> }) {
  const form = useForm(usualCanary);
  return (
    <FormDialog
      title={`Deploy a canary of ${fn.name}`}
      {...deploying(fn)}
      submit="Start canary"
      form={form}
      onSubmit={({ values }) => onStart(canaryOf(values))}
      onClose={onClose}
    >
      <CanaryFields field={form.field} />
    </FormDialog>
  );
}
