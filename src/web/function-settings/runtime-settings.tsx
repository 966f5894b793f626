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

/** What a change is made to. The function's own fields are those of the revision that serves, even beside a canary. */
const basisOf = (fn: SettingsProps['fn']) => fn.revisions.find(({ number }) => number === fn.revision) ?? fn;

export function CodeSettings({ fn }: SettingsProps) {
  const secrets = useQuery(SecretsDocument, { namespace: useTenant().name }).data?.secrets ?? [];
  const languages = useLanguages();
  const styles = languages?.find(({ language }) => language === fn.language)?.styles ?? [
    fn.style ?? 'FISSION',
  ];
  const form = useForm({
    style: basisOf(fn).style ?? 'FISSION',
    entrypoint: basisOf(fn).entrypoint ?? '',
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
      <CanaryWarning fn={fn} />
    </SettingsCard>
  );
}

export function ImageSettings({ fn }: SettingsProps) {
  const { image, port, command } = basisOf(fn);
  const form = useForm({ image: image ?? '', port: String(port), command: commandText(command ?? []) });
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
      <CanaryWarning fn={fn} />
    </SettingsCard>
  );
}

function CanaryWarning({ fn: { canary } }: SettingsProps) {
  return (
    canary && (
      <Notice tone="warning">
        These are the settings of the canary, revision {canary.revision}. Saving a change can end its trial,
        and give its code all of the calls.
      </Notice>
    )
  );
}
