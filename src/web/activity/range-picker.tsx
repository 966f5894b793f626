import { useState } from 'react';
import { Refusal } from '../data/errors.ts';
import { TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { useForm } from '../forms/use-form.ts';
import { navigate, useAddress } from '../ui/navigation.tsx';
import { Notice } from '../ui/notice.tsx';
import {
  formatPeriod,
  isPreset,
  type Period,
  type Preset,
  presets,
  problemOf,
  rangeIn,
  type TimeRange,
} from './time-range.ts';

export function useTimeRange(): TimeRange | undefined {
  return rangeIn(useAddress().searchParams).range;
}

function choose(range: TimeRange | undefined): void {
  const { pathname, searchParams } = new URL(location.href);
  for (const name of ['range', 'from', 'to']) searchParams.delete(name);
  if (typeof range === 'string') searchParams.set('range', range);
  else if (range)
    for (const end of ['from', 'to'] as const) searchParams.set(end, new Date(range[end]).toISOString());
  navigate(searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname, { replace: true });
}

/** Sets the range in the address. Without a `usual` one, a page starts with all that is kept. */
export function RangePicker({ usual }: { usual?: Preset }) {
  const { range = usual, problem } = rangeIn(useAddress().searchParams);
  const [asking, setAsking] = useState(false);
  const period = typeof range === 'object' ? range : undefined;
  return (
    <>
      <div className="field">
        <select
          aria-label="Time range"
          value={typeof range === 'object' ? 'period' : (range ?? '')}
          onChange={({ target: { value } }) =>
            value === 'custom'
              ? setAsking(true)
              : choose(isPreset(value) && value !== usual ? value : undefined)
          }
        >
          {!usual && <option value="">Any time</option>}
          {Object.entries(presets).map(([name, { label }]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
          {period && <option value="period">{formatPeriod(period, Date.now())}</option>}
          <option value="custom">Custom range…</option>
        </select>
      </div>
      {problem && <Notice tone="warning">The time range in the address is ignored. {problem}</Notice>}
      {asking && <PeriodDialog period={period} onClose={() => setAsking(false)} />}
    </>
  );
}

/** As a `datetime-local` input holds it. */
const localText = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

function PeriodDialog({ period, onClose }: { period: Period | undefined; onClose(): void }) {
  const [nextMinute] = useState(() => Date.now() + 60_000);
  const form = useForm({
    from: localText(period?.from ?? nextMinute - presets.hour.lengthMs),
    to: localText(period?.to ?? nextMinute),
  });
  return (
    <FormDialog
      title="Custom range"
      submit="Show"
      form={form}
      onSubmit={async ({ values }) => {
        const chosen = { from: Date.parse(values.from), to: Date.parse(values.to) };
        const message = problemOf(chosen);
        if (message) throw new Refusal([{ code: 'INVALID', message, field: ['to'] }]);
        return chosen;
      }}
      onDone={choose}
      onClose={onClose}
    >
      <TextField label="Start" type="datetime-local" required field={form.field('from')} />
      <TextField
        label="End"
        type="datetime-local"
        required
        field={form.field('to')}
        hint={`Both are in your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`}
      />
    </FormDialog>
  );
}
