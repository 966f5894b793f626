import { Select, TextField } from '../forms/controls.tsx';
import { type FormContents, useForm } from '../forms/use-form.ts';
import { formatMoment } from '../ui/format.ts';
import { SettingsCard, type SettingsProps } from './settings-card.tsx';

const never = { value: 'never', label: 'Never' };
const later = { value: 'later', label: 'After a time from now' };
const units = [
  { value: 'm', label: 'Minutes' },
  { value: 'h', label: 'Hours' },
  { value: 'd', label: 'Days' },
];

export function ExpirySettings({ fn }: SettingsProps) {
  const { expiresAt } = fn;
  const saved = expiresAt ? [{ value: expiresAt, label: `On ${formatMoment(expiresAt)}` }] : [];
  const form = useForm({ expiry: expiresAt ?? never.value, amount: '', unit: 'd' });

  function input({ values: { amount, unit }, changes: { expiry } }: FormContents<typeof form.values>) {
    if (expiry === later.value) return { ttl: `${Number(amount)}${unit}` };
    return expiry === never.value ? { ttl: '' } : {};
  }

  return (
    <SettingsCard
      fn={fn}
      title="Expiry"
      about="A function that expires is deleted, with its routes and schedules."
      form={form}
      input={input}
    >
      <div className="field-grid">
        <Select label="Delete it" field={form.field('expiry')} options={[...saved, never, later]} />
        {form.values.expiry === later.value && (
          <>
            <TextField
              label="Time to live"
              field={form.field('amount')}
              apiNames={['ttl']}
              type="number"
              min={1}
              max={36_500}
              required
            />
            <Select label="Unit" field={form.field('unit')} options={units} />
          </>
        )}
      </div>
    </SettingsCard>
  );
}
