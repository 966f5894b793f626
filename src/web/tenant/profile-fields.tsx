import { Refusal } from '../data/errors.ts';
import { Select, TextArea, TextField } from '../forms/controls.tsx';
import { EntriesField } from '../forms/entries-field.tsx';
import type { Entry } from '../forms/merge.ts';
import type { Binding } from '../forms/use-form.ts';
import { usePlanChoices } from './use-plan-choices.ts';

interface ProfileValues {
  displayName: string;
  plan: string;
  labels: Entry[];
  metadata: string;
}

export const blankProfile: ProfileValues = { displayName: '', plan: '', labels: [], metadata: '' };

interface ProfileProps {
  form: { field<Name extends keyof ProfileValues>(name: Name): Binding<ProfileValues[Name]> };
}

/** `reviving` is for a retired tenant, which keeps its plan unless another is chosen. */
export function ProfileFields({ form, reviving }: ProfileProps & { reviving?: boolean }) {
  const plans = usePlanChoices();
  const plan = form.field('plan');
  const fallback = plans.find(({ isDefault }) => isDefault);
  const noChoice = fallback ? `The default plan (${fallback.name})` : 'No plan';
  return (
    <>
      <TextField
        label="Display name"
        field={form.field('displayName')}
        hint="Optional. What people call it."
      />
      {(plans.length > 0 || plan.value) && (
        <Select
          label="Plan"
          field={plan}
          options={[
            { value: '', label: reviving ? 'The plan that it had' : noChoice },
            ...plans.map(({ name }) => name),
          ]}
        />
      )}
      <EntriesField label="Labels" noun="label" field={form.field('labels')} apiNames={['removeLabels']} />
    </>
  );
}

export function MetadataField({ form }: ProfileProps) {
  return (
    <TextArea
      label="Metadata"
      field={form.field('metadata')}
      rows={4}
      placeholder={'{ "customerId": "cus_42" }'}
      hint="A JSON object of your own. Only admins see it."
    />
  );
}

export const metadataText = (metadata: unknown): string =>
  metadata ? JSON.stringify(metadata, null, 2) : '';

/** The server checks the rest. An empty object is its way to remove the metadata. */
export function parseMetadata(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}') ?? {};
  } catch (error) {
    const message = `This is not JSON. ${(error as SyntaxError).message}`;
    throw new Refusal([{ code: 'INVALID', field: ['metadata'], message }]);
  }
}
