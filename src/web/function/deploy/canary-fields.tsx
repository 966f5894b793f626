import { MoreFields, TextField } from '../../forms/controls.tsx';
import type { Binding } from '../../forms/use-form.ts';
import type { CanaryInput } from '../../generated/operations.ts';

export const usualCanary = {
  percent: '10',
  stepPercent: '0',
  stepSeconds: '60',
  maxErrorPercent: '10',
  minCalls: '20',
};

type CanaryValues = typeof usualCanary;

export const canaryOf = (values: CanaryValues): CanaryInput => ({
  percent: Number(values.percent),
  stepPercent: Number(values.stepPercent),
  stepSeconds: Number(values.stepSeconds),
  maxErrorPercent: Number(values.maxErrorPercent),
  minCalls: Number(values.minCalls),
});

const number = { type: 'number', required: true };

export function ShareField({ field }: { field: Binding<string> }) {
  return (
    <TextField
      label="Share of the calls, in percent"
      field={field}
      {...number}
      min={1}
      max={99}
      hint="The revision that is serving keeps the rest."
    />
  );
}

export function CanaryFields({ field }: { field(name: keyof CanaryValues): Binding<string> }) {
  return (
    <>
      <ShareField field={field('percent')} />
      <MoreFields label="Steps and automatic rollback">
        <TextField
          label="Growth at each step, in points"
          field={field('stepPercent')}
          {...number}
          min={0}
          max={100}
          hint="It takes over at 100%. With 0, it waits for you to promote it."
        />
        <TextField label="Shortest step, in seconds" field={field('stepSeconds')} {...number} min={1} />
        <TextField
          label="Most errors, in percent"
          field={field('maxErrorPercent')}
          {...number}
          min={0}
          max={100}
          hint="It is rolled back if more of its calls in one step fail. With 100, it never is."
        />
        <TextField
          label="Fewest calls in a step"
          field={field('minCalls')}
          {...number}
          min={1}
          hint="With fewer, it neither grows nor is rolled back."
        />
      </MoreFields>
    </>
  );
}
