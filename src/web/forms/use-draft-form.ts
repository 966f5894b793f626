import { useDraft } from '../data/drafts.ts';
import type { FieldValue } from './merge.ts';
import { type FormModel, useForm } from './use-form.ts';

/** A form for something new, whose values are kept as a draft. `forget` drops those that it was drawn with. */
export function useDraftForm<Values extends Record<keyof Values, FieldValue>>(
  key: string,
  start: Values,
): FormModel<Values> & { forget(): void } {
  const [draft, setDraft] = useDraft<Partial<Values>>(key);
  const values: Values = { ...start, ...draft };
  return {
    ...(useForm(values) as FormModel<Values>),
    field: (name) => ({
      name,
      value: values[name],
      onChange: (value) => setDraft((now) => ({ ...now, [name]: value }) as Partial<Values>),
    }),
    // What was typed since then has not been sent.
    forget: () => setDraft((now) => (JSON.stringify(now) === JSON.stringify(draft) ? undefined : now)),
  };
}
