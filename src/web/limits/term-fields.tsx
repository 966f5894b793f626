import { FieldGroup, TextField } from '../forms/controls.tsx';
import type { Binding } from '../forms/use-form.ts';
import { limitNames, quotaNames, type TermName, type TermValues, termLabel } from './terms.ts';

interface TermFieldsProps {
  /** Of a form whose values include `termValues(…)`. */
  form: { field(name: TermName): Binding<string> };
  /** What applies where a field is empty, as far as that is known. */
  inherited?: Partial<TermValues>;
}

/** The most that a GraphQL `Int` holds. The server knows each limit's own range. */
const largestInt = 2 ** 31 - 1;

export function TermFields({ form, inherited }: TermFieldsProps) {
  const shared = (name: TermName) => ({
    label: termLabel(name),
    field: form.field(name),
    placeholder: inherited?.[name] || 'Default',
  });
  return (
    <div className="form wide-dialog term-fields">
      <FieldGroup label="Limits" notes={<small>Memory and timeout are for each function.</small>}>
        <div className="field-grid">
          {limitNames.map((name) => (
            <TextField
              key={name}
              {...shared(name)}
              apiNames={['limits']}
              type="number"
              min={0}
              max={largestInt}
            />
          ))}
        </div>
      </FieldGroup>
      <FieldGroup label="Quota" notes={<small>Write CPU as 2 or 500m, and memory as 512Mi or 2Gi.</small>}>
        <div className="field-grid">
          {quotaNames.map((name) => (
            <TextField key={name} {...shared(name)} apiNames={['quota']} />
          ))}
        </div>
      </FieldGroup>
    </div>
  );
}
