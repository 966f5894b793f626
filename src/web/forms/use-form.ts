import { useLayoutEffect, useRef, useState } from 'react';
import { type FieldValue, isSame, merge } from './merge.ts';

/** One field of a form, for the control that shows it. */
export interface Binding<Value> {
  /** Best the name of the mutation's input field, by which the server's refusals find it. */
  readonly name: string;
  readonly value: Value;
  onChange(value: Value): void;
  /** Set while somebody else's change clashes with the user's. */
  readonly conflict?: { readonly theirs: Value; keepMine(): void; takeTheirs(): void };
}

export interface FormContents<Values> {
  readonly stored: Values;
  /** What the fields show. */
  readonly values: Values;
  /** The fields that the user has changed. Sending any other could undo somebody else's change. */
  readonly changes: Partial<Values>;
  readonly changed: boolean;
  readonly conflicting: boolean;
}

export interface FormModel<Values> extends FormContents<Values> {
  field<Name extends keyof Values & string>(name: Name): Binding<Values[Name]>;
  /** The contents as last drawn, for code that has waited. */
  latest(): FormContents<Values> & { forgetEdits(): void };
}

interface Edit {
  readonly value: FieldValue;
  /** What was stored when the user made it. */
  readonly basis: FieldValue;
}

/**
 * The user's edits on top of `stored`, which the other fields go on following. For a new object, `stored`
 * holds the starting values. A number is kept as its text, which may be empty while it is being typed.
 */
export function useForm<Values extends Record<keyof Values, FieldValue>>(
  stored: Values,
): FormModel<Widened<Values>>;
export function useForm(stored: Record<string, FieldValue>): FormModel<Record<string, FieldValue>> {
  const [edits, setEdits] = useState<Readonly<Record<string, Edit | undefined>>>({});
  const setEdit = (name: string, edit: Edit | undefined): void =>
    setEdits((all) => ({ ...all, [name]: edit }));

  function field(name: string): Binding<FieldValue> {
    const theirs = stored[name] ?? '';
    const edit = edits[name];
    const { value, conflict } = edit
      ? merge(edit.basis, edit.value, theirs)
      : { value: theirs, conflict: false };
    const change = (to: FieldValue, basis: FieldValue): void =>
      setEdit(name, isSame(to, theirs) ? undefined : { value: to, basis });
    if (!edit || !conflict) return { name, value, onChange: (to) => change(to, theirs) };
    return {
      name,
      value,
      // Typing on is no decision about the conflict.
      onChange: (to) => change(to, edit.basis),
      conflict: { theirs, keepMine: () => change(value, theirs), takeTheirs: () => setEdit(name, undefined) },
    };
  }

  const fields = Object.keys(stored).map(field);
  const changed = fields.filter(({ name, value }) => !isSame(value, stored[name] ?? ''));
  const contents = {
    stored,
    values: valuesOf(fields),
    changes: valuesOf(changed),
    changed: changed.length > 0,
    conflicting: fields.some(({ conflict }) => conflict),
  };
  // What is typed while these edits are on their way is yet to be saved, on top of them.
  const forgetEdits = (): void =>
    setEdits((now) =>
      Object.fromEntries(
        Object.entries(now).flatMap(([name, edit]) =>
          edit && edit !== edits[name]
            ? [[name, { ...edit, basis: contents.values[name] ?? edit.basis }]]
            : [],
        ),
      ),
    );

  const drawn = useRef({ ...contents, forgetEdits });
  useLayoutEffect(() => {
    drawn.current = { ...contents, forgetEdits };
  });
  return { ...contents, field, latest: () => drawn.current };
}

/** A box that starts as `false` may be ticked. */
type Widened<Values> = { [Name in keyof Values]: Values[Name] extends boolean ? boolean : Values[Name] };

const valuesOf = (fields: ReadonlyArray<Binding<FieldValue>>): Record<string, FieldValue> =>
  Object.fromEntries(fields.map(({ name, value }) => [name, value]));

/** For a change that may be absent: `ifChanged(changes.timeoutSeconds, Number)`. */
export function ifChanged<Value, Result>(
  change: Value | undefined,
  convert: (value: Value) => Result,
): Result | undefined {
  return change === undefined ? undefined : convert(change);
}
