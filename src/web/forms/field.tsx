import { type ReactNode, useId, useLayoutEffect } from 'react';
import { useStable } from '../data/use-stable.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { useFormStatus } from './form.tsx';
import type { FieldValue } from './merge.ts';
import type { Binding } from './use-form.ts';

export interface FieldProps<Value> {
  label: string;
  field: Binding<Value>;
  hint?: ReactNode;
  /** The input fields that it stands for, where those are not its name. */
  apiNames?: readonly string[];
}

interface FieldParts {
  /** For the control. */
  readonly attributes: {
    id: string;
    'aria-invalid': boolean;
    'aria-describedby': string;
    disabled?: boolean;
  };
  /** For below it: the hint, the server's refusal, and a conflict with its choices. */
  readonly notes: ReactNode;
}

/** What every kind of control shares. `labelOf` is for one whose values are not what it shows. */
export function useField<Value extends FieldValue>(
  { label, field, hint, apiNames = [] }: FieldProps<Value>,
  labelOf = (value: string) => value,
): FieldParts {
  const id = useId();
  const { addField, messagesByField, stage, readOnly } = useFormStatus();
  const known = useStable({ name: field.name, label, apiNames });
  useLayoutEffect(() => addField(known), [addField, known]);

  const messages = messagesByField.get(field.name);
  // The user's own change may come back in another spelling before its answer does.
  const conflict = stage === 'sent' ? undefined : field.conflict;
  const notes = (
    <div id={`${id}-notes`} className="field-notes">
      {messages && (
        <small role="alert" className="field-error">
          {messages.join('\n')}
        </small>
      )}
      {hint && <small>{hint}</small>}
      {conflict && (
        <Notice tone="warning">
          Somebody else has changed this to {inWords(conflict.theirs, labelOf)}.
          <div className="row">
            <Button onClick={conflict.keepMine}>Keep mine</Button>
            <Button onClick={conflict.takeTheirs}>Use theirs</Button>
          </div>
        </Notice>
      )}
    </div>
  );
  const invalid = messages !== undefined || conflict !== undefined;
  return {
    attributes: { id, 'aria-invalid': invalid, 'aria-describedby': `${id}-notes`, disabled: readOnly },
    notes,
  };
}

function inWords(value: FieldValue, labelOf: (value: string) => string): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'string') return labelOf(value) ? `“${labelOf(value)}”` : 'nothing';
  const items = value.map((item) => {
    if (typeof item === 'string') return labelOf(item);
    return item.value ? `${item.key} = ${item.value}` : item.key;
  });
  return items.join(', ') || 'nothing';
}
