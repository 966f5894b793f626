import { Checkbox, MoreFields, Select, TextField } from '../forms/controls.tsx';
import { type FormContents, ifChanged, useForm } from '../forms/use-form.ts';
import { SettingsCard, type SettingsProps } from './settings-card.tsx';

// Null returns a job setting to its default.
const numberOrDefault = (text: string) => (text === '' ? null : Number(text));
const nameOrNone = (name: string) => name || null;

const count = { type: 'number', min: 1, placeholder: 'The default' };

export function JobSettings({ fn, others }: SettingsProps & { others: readonly string[] }) {
  const { jobSettings: saved } = fn;
  const form = useForm({
    maxAttempts: String(saved.maxAttempts),
    maxAgeSeconds: String(saved.maxAgeSeconds),
    concurrency: String(saved.concurrency ?? ''),
    allowPublic: saved.allowPublic,
    onSuccess: saved.onSuccess ?? '',
    onDead: saved.onDead ?? '',
  });
  const input = ({ changes }: FormContents<typeof form.values>) => ({
    jobSettings: {
      maxAttempts: ifChanged(changes.maxAttempts, numberOrDefault),
      maxAgeSeconds: ifChanged(changes.maxAgeSeconds, numberOrDefault),
      concurrency: ifChanged(changes.concurrency, numberOrDefault),
      allowPublic: changes.allowPublic,
      onSuccess: ifChanged(changes.onSuccess, nameOrNone),
      onDead: ifChanged(changes.onDead, nameOrNone),
    },
  });

  const destinations = [{ value: '', label: 'No function' }, ...others];
  return (
    <SettingsCard
      fn={fn}
      title="Jobs"
      about="For calls that are queued, and tried until they succeed."
      form={form}
      input={input}
    >
      <div className="field-grid">
        <TextField
          label="Attempts"
          field={form.field('maxAttempts')}
          {...count}
          hint="Then the job is dead."
        />
        <TextField
          label="Longest wait, in seconds"
          field={form.field('maxAgeSeconds')}
          {...count}
          hint="No attempt starts later."
        />
        <TextField
          label="Jobs at once"
          field={form.field('concurrency')}
          {...count}
          hint="By default, half of its room for calls."
        />
      </div>
      <MoreFields
        label="Handing on, and public jobs"
        open={Boolean(saved.onSuccess ?? saved.onDead) || saved.allowPublic}
      >
        <div className="field-grid">
          <Select label="Report a success to" field={form.field('onSuccess')} options={destinations} />
          <Select label="Report a dead job to" field={form.field('onDead')} options={destinations} />
        </div>
        <Checkbox
          label="Let anyone queue jobs"
          field={form.field('allowPublic')}
          hint="On its routes that need no token."
        />
      </MoreFields>
    </SettingsCard>
  );
}
