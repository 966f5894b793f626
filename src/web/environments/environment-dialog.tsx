import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { Select, TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { type FormContents, ifChanged, useForm } from '../forms/use-form.ts';
import { useLanguages } from '../function/deploy/fields.tsx';
import {
  CreateEnvironmentDocument,
  type EnvironmentRowFragment,
  type Language,
  UpdateEnvironmentDocument,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { languageNames } from '../ui/format.ts';
import { dialogFor } from '../ui/list-card.tsx';

const ownImage = { value: 'image', label: 'An image of your own' } as const;

export function EnvironmentDialog({
  existing,
  onClose,
}: {
  existing?: EnvironmentRowFragment;
  onClose(): void;
}) {
  const namespace = useTenant().name;
  const onKubernetes = useViewer().backend === 'kubernetes';
  // The server takes a moment to say which it lacks.
  const lacking = useLanguages()?.filter(({ available }) => !available);
  const languages = (Object.keys(languageNames) as Language[])
    .filter((value) => !lacking?.some(({ language }) => language === value))
    .map((value) => ({ value, label: languageNames[value] }));
  const form = useForm({
    name: existing?.name ?? '',
    language: (languages[0]?.value ?? 'NODEJS') as Language | typeof ownImage.value,
    image: existing?.image ?? '',
    poolSize: String(existing?.poolSize ?? ''),
    memory: existing?.memory ?? '',
    cpu: existing?.cpu ?? '',
  });

  function save({ values: { name, language }, changes }: FormContents<typeof form.values>): Promise<unknown> {
    const image = changes.image?.trim();
    const input = {
      namespace,
      name: name.trim(),
      poolSize: ifChanged(changes.poolSize, Number),
      memory: changes.memory?.trim(),
      cpu: changes.cpu?.trim(),
    };
    if (existing) return mutate(UpdateEnvironmentDocument, { ...input, expectedId: existing.id, image });
    return mutate(CreateEnvironmentDocument, {
      ...input,
      ...(language === ownImage.value ? { image } : { language }),
    });
  }

  return (
    <FormDialog {...dialogFor('environment', existing)} form={form} onSubmit={save} onClose={onClose}>
      {!existing && (
        <>
          <TextField label="Name" field={form.field('name')} placeholder="nodejs-large" required />
          <Select
            label="Runs"
            field={form.field('language')}
            options={onKubernetes ? [...languages, ownImage] : languages}
          />
        </>
      )}
      {(existing ? onKubernetes : form.values.language === ownImage.value) && (
        <TextField
          label="Image"
          field={form.field('image')}
          placeholder="example.com/runtime:1"
          hint="It must speak Fission's runtime protocol."
          required
        />
      )}
      <TextField
        label="Warm instances"
        field={form.field('poolSize')}
        type="number"
        min={0}
        placeholder="The default"
        required={existing !== undefined}
        hint={`They wait for a function to need them, which shortens its cold start.${onKubernetes ? ' With 0, only functions with dedicated instances can use it.' : ''}`}
      />
      <TextField
        label="Memory limit"
        field={form.field('memory')}
        placeholder="The default"
        hint="For each instance, such as 512Mi, unless its function has a limit of its own."
      />
      {(onKubernetes || existing?.cpu) && (
        <TextField
          label="CPU limit"
          field={form.field('cpu')}
          placeholder="The default"
          hint="For each instance on Kubernetes, such as 500m or 2."
        />
      )}
      {Boolean(existing?.functions.length) && (
        <p className="muted">A new image or limit replaces the instances of the functions that use it.</p>
      )}
    </FormDialog>
  );
}
