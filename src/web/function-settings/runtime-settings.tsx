import { useQuery } from '../data/use-query.ts';
import { Select, TextField } from '../forms/controls.tsx';
import { type FormContents, ifChanged, useForm } from '../forms/use-form.ts';
import { ImageFields, useLanguages } from '../function/deploy/fields.tsx';
import { SecretsDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { styleNames } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { commandIn, commandText } from './command-text.ts';
import { SettingsCard, type SettingsProps } from './settings-card.tsx';

const checked = 'A change takes over once it has loaded.';

export function CodeSettings({ fn }: SettingsProps) {
  const secrets = useQuery(SecretsDocument, { namespace: useTenant().name }).data?.secrets ?? [];
  const languages = useLanguages();
  const styles = languages?.find(({ language }) => language === fn.language)?.styles ?? [
    fn.style ?? 'FISSION',
  ];
  const form = useForm({
    style: fn.style ?? 'FISSION',
    entrypoint: fn.entrypoint ?? '',
    buildSecret: fn.buildSecret ?? '',
  });
  return (
    <SettingsCard
      fn={fn}
      title="Runtime"
      about={`How the code is built and called${fn.environment ? `, in the environment ${fn.environment.name}` : ''}. ${checked}`}
      form={form}
      input={({ changes }) => ({ ...changes, entrypoint: changes.entrypoint?.trim() })}
    >
      <div className="field-grid">
        {fn.language && (
          <Select
            label="Style"
            field={form.field('style')}
            options={styles.map((value) => ({ value, label: styleNames[value] }))}
            hint="How the code is called."
          />
        )}
        <TextField
          label="Entrypoint"
          field={form.field('entrypoint')}
          placeholder="The default"
          hint="What is called in it."
        />
        <Select
          label="Build secret"
          field={form.field('buildSecret')}
          options={[{ value: '', label: 'None' }, ...secrets.map(({ name }) => name)]}
          hint="Credentials for a private registry."
        />
      </div>
      {form.changed && <CanaryWarning fn={fn} />}
    </SettingsCard>
  );
}

export function ImageSettings({ fn }: SettingsProps) {
  const form = useForm({ image: fn.image ?? '', port: String(fn.port), command: commandText(fn.command) });
  const input = ({ changes }: FormContents<typeof form.values>) => ({
    image: changes.image?.trim(),
    port: ifChanged(changes.port, Number),
    command: ifChanged(changes.command, commandIn),
  });
  return (
    <SettingsCard
      fn={fn}
      title="Container"
      about={`The image that serves its calls. ${checked}`}
      form={form}
      input={input}
    >
      <ImageFields field={form.field} />
      {form.changed && <CanaryWarning fn={fn} />}
    </SettingsCard>
  );
}

function CanaryWarning({ fn: { canary } }: SettingsProps) {
  return (
    canary && (
      <Notice tone="warning">
        Revision {canary.revision} is a canary. A change here is made to that revision, and may end its trial.
      </Notice>
    )
  );
}
