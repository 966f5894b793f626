import { mutate } from '../data/requests.ts';
import { type Option, Radios, Select, TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { useForm } from '../forms/use-form.ts';
import { RetireTenantDocument } from '../generated/operations.ts';
import { howLongKept } from './standing.ts';
import { useTenant } from './tenant-scope.tsx';

type Fate = 'week' | 'delay' | 'keep' | 'now';

const fates: ReadonlyArray<Option<Fate>> = [
  { value: 'week', label: 'Purge in 7 days', hint: 'Until then, you can bring it back as it was.' },
  { value: 'delay', label: 'Purge after another delay' },
  { value: 'keep', label: 'Keep for good', hint: 'You can bring it back or purge it at any time.' },
  { value: 'now', label: 'Purge now', hint: 'Its functions, secrets and schedules are deleted.' },
];

const secondsIn = { hours: 3600, days: 86_400 };
/** Ten years, which in seconds fits a GraphQL `Int`. */
const longestDelay = 3650 * secondsIn.days;

/** Retires the page's tenant, or changes what becomes of a retired one's data. The page then shows the outcome. */
export function RetireDialog({ initial = 'week', onClose }: { initial?: Fate; onClose(): void }) {
  const tenant = useTenant();
  const { name, retired } = tenant;
  const form = useForm({
    fate: initial,
    delay: '30',
    unit: 'days' as keyof typeof secondsIn,
    confirmation: '',
  });
  const { fate, delay, unit, confirmation } = form.values;
  const purging = fate === 'now';
  const delays = { week: 7 * secondsIn.days, delay: Number(delay) * secondsIn[unit], keep: null, now: null };

  return (
    <FormDialog
      title={purging ? `Purge ${name}?` : retired ? `Change when ${name} is purged` : `Retire ${name}?`}
      submit={purging ? 'Purge' : retired ? 'Save' : 'Retire'}
      submitProps={{
        variant: retired && !purging ? 'primary' : 'danger',
        disabled: purging && confirmation !== name,
      }}
      form={form}
      onSubmit={() =>
        mutate(RetireTenantDocument, {
          name,
          mode: fate === 'keep' ? 'DETACH' : 'PURGE',
          purgeAfterSeconds: delays[fate],
          expectedTenancy: tenant.tenancy,
          expectRetired: retired,
        })
      }
      onClose={onClose}
    >
      <p className="muted">
        {retired
          ? `Its data is kept ${howLongKept(tenant)}. A new delay counts from now.`
          : 'Its functions stop answering at once, and its domains are freed.'}
      </p>
      <Radios label="Its data" field={form.field('fate')} options={fates} />
      {fate === 'delay' && (
        <div className="field-grid">
          <TextField
            label="Delay"
            field={form.field('delay')}
            apiNames={['purgeAfterSeconds']}
            type="number"
            required
            min={1}
            max={longestDelay / secondsIn[unit]}
          />
          <Select label="Unit" field={form.field('unit')} options={['hours', 'days']} />
        </div>
      )}
      {purging && (
        <TextField
          label={`Type ${name} to confirm`}
          field={form.field('confirmation')}
          hint="A purge cannot be undone."
        />
      )}
    </FormDialog>
  );
}
