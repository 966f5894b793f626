import type { ComponentProps } from 'react';
import { Button } from '../ui/button.tsx';
import { FieldGroup, verbatim } from './controls.tsx';
import { type FieldProps, useField } from './field.tsx';
import { withLineEndsOf, withPlainLineEnds } from './line-ends.ts';
import type { Entry } from './merge.ts';
import { addingRow, removingRow } from './row-focus.ts';

interface EntriesFieldProps extends FieldProps<Entry[]> {
  /** What one row is, such as `variable`. */
  noun: string;
  keyLabel?: string;
  valueLabel?: string;
  valueProps?(entry: Entry): ComponentProps<'textarea'>;
}

/** Rows of a key and a value. Nothing is parsed, so either may hold spaces, commas or equals signs. */
export function EntriesField({
  noun,
  keyLabel = 'Key',
  valueLabel = 'Value',
  valueProps,
  ...props
}: EntriesFieldProps) {
  const { attributes, notes } = useField(props);
  const { value: entries, onChange } = props.field;
  const keys = entries.map(({ key }) => key);
  return (
    <FieldGroup label={props.label} notes={notes}>
      {entries.map((entry, index) => {
        const which = `${noun} ${index + 1}`;
        const repeated = keys.indexOf(entry.key) < index;
        return (
          <div key={which} className="field entry">
            <input
              {...verbatim}
              ref={(input) =>
                input?.setCustomValidity(repeated ? `${entry.key} is in the list already.` : '')
              }
              aria-label={`${keyLabel} of ${which}`}
              aria-invalid={attributes['aria-invalid']}
              placeholder={keyLabel}
              required
              readOnly={attributes.disabled}
              value={entry.key}
              onChange={({ target }) => onChange(entries.with(index, { ...entry, key: target.value }))}
            />
            {/* An input would drop the line breaks of a stored value. */}
            <textarea
              {...verbatim}
              aria-label={`${valueLabel} of ${which}`}
              placeholder={valueLabel}
              rows={Math.min(entry.value.split('\n').length, 8)}
              readOnly={attributes.disabled}
              {...valueProps?.(entry)}
              value={withPlainLineEnds(entry.value)}
              onChange={({ target }) =>
                onChange(entries.with(index, { ...entry, value: withLineEndsOf(entry.value, target.value) }))
              }
            />
            {!attributes.disabled && (
              <Button
                variant="quiet"
                icon="close"
                aria-label={`Remove ${which}`}
                onClick={removingRow(() => onChange(entries.toSpliced(index, 1)))}
              />
            )}
          </div>
        );
      })}
      {attributes.disabled ? (
        entries.length === 0 && <p className="muted">None</p>
      ) : (
        <div className="row">
          <Button icon="plus" onClick={addingRow(() => onChange([...entries, { key: '', value: '' }]))}>
            Add {noun}
          </Button>
        </div>
      )}
    </FieldGroup>
  );
}
