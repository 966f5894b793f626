import { type ComponentProps, type ReactNode, useState } from 'react';
import { type FieldProps, useField } from './field.tsx';

type Native<Tag extends 'input' | 'textarea' | 'select'> = Omit<
  ComponentProps<Tag>,
  'name' | 'value' | 'onChange'
>;

export const verbatim = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

export function TextField({ label, field, hint, apiNames, ...native }: FieldProps<string> & Native<'input'>) {
  const { attributes, notes } = useField({ label, field, hint, apiNames });
  return (
    <div className="field">
      <label htmlFor={attributes.id}>{label}</label>
      <input
        {...verbatim}
        {...attributes}
        {...native}
        value={field.value}
        onChange={({ target }) => field.onChange(target.value)}
      />
      {notes}
    </div>
  );
}

export function TextArea({
  label,
  field,
  hint,
  apiNames,
  ...native
}: FieldProps<string> & Native<'textarea'>) {
  const { attributes, notes } = useField({ label, field, hint, apiNames });
  return (
    <div className="field">
      <label htmlFor={attributes.id}>{label}</label>
      <textarea
        {...verbatim}
        {...attributes}
        {...native}
        value={field.value}
        onChange={({ target }) => field.onChange(target.value)}
      />
      {notes}
    </div>
  );
}

export interface Option<Value> {
  readonly value: Value;
  readonly label: string;
  readonly hint?: ReactNode;
}

interface OptionsProps<Value> {
  options: ReadonlyArray<Value | Option<Value>>;
}

/** A chosen value stays on offer when it has left the list, or the control would show another than it sends. */
function offered<Value extends string>(
  options: OptionsProps<Value>['options'],
  chosen: readonly Value[],
): Array<Option<Value>> {
  const listed = options.map((option) =>
    typeof option === 'string' ? { value: option, label: option } : option,
  );
  const unlisted = chosen.filter((value) => !listed.some((option) => option.value === value));
  return [...unlisted.map((value) => ({ value, label: value })), ...listed];
}

const labelsOf = (options: OptionsProps<string>['options']) => (value: string) =>
  offered(options, []).find((option) => option.value === value)?.label ?? value;

export function Select<Value extends string>({
  label,
  field,
  hint,
  apiNames,
  options,
  ...native
}: FieldProps<Value> & OptionsProps<NoInfer<Value>> & Native<'select'>) {
  const { attributes, notes } = useField({ label, field, hint, apiNames }, labelsOf(options));
  return (
    <div className="field">
      <label htmlFor={attributes.id}>{label}</label>
      <select
        {...attributes}
        {...native}
        value={field.value}
        onChange={({ target }) => field.onChange(target.value as Value)}
      >
        {offered(options, [field.value]).map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      {notes}
    </div>
  );
}

function Choice({ label, hint, ...native }: Omit<Option<string>, 'value'> & ComponentProps<'input'>) {
  return (
    <label className="choice">
      <input {...native} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function Checkbox({ label, field, hint, apiNames }: FieldProps<boolean>) {
  const { attributes, notes } = useField({ label, field, apiNames });
  return (
    <div className="field-group">
      <Choice
        type="checkbox"
        {...{ label, hint }}
        {...attributes}
        checked={field.value}
        onChange={({ target }) => field.onChange(target.checked)}
      />
      {notes}
    </div>
  );
}

/** A field of several controls, under one label. */
export function FieldGroup({
  label,
  notes,
  children,
}: {
  label: string;
  notes: ReactNode;
  children: ReactNode;
}) {
  return (
    <fieldset className="field-group">
      <legend>{label}</legend>
      {children}
      {notes}
    </fieldset>
  );
}

export function Checkboxes<Value extends string>({
  options,
  ...props
}: Omit<FieldProps<readonly Value[]>, 'field'> & { field: FieldProps<Value[]>['field'] } & OptionsProps<
    NoInfer<Value>
  >) {
  const { attributes, notes } = useField<string[]>(props, labelsOf(options));
  const { value: chosen, onChange } = props.field;
  return (
    <FieldGroup label={props.label} notes={notes}>
      <div className="choices">
        {offered(options, chosen).map(({ value, ...shown }) => (
          <Choice
            key={value}
            type="checkbox"
            {...shown}
            aria-invalid={attributes['aria-invalid']}
            disabled={attributes.disabled}
            checked={chosen.includes(value)}
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, value] : chosen.filter((each) => each !== value))
            }
          />
        ))}
      </div>
    </FieldGroup>
  );
}

export function Radios<Value extends string>({
  options,
  ...props
}: FieldProps<Value> & OptionsProps<NoInfer<Value>>) {
  const { attributes, notes } = useField(props, labelsOf(options));
  return (
    <FieldGroup label={props.label} notes={notes}>
      {offered(options, []).map(({ value, ...shown }) => (
        <Choice
          key={value}
          type="radio"
          name={attributes.id}
          required
          {...shown}
          disabled={attributes.disabled}
          checked={props.field.value === value}
          onChange={() => props.field.onChange(value)}
        />
      ))}
    </FieldGroup>
  );
}

/** Folds away the fields that few users need. */
export function MoreFields({
  label,
  open,
  children,
}: {
  label: string;
  open?: boolean;
  children: ReactNode;
}) {
  // Only at first, or it would fold up under a user who empties the field that opened it.
  const [startsOpen] = useState(open);
  return (
    <details className="more-fields" open={startsOpen}>
      <summary>{label}</summary>
      <div className="form">{children}</div>
    </details>
  );
}
