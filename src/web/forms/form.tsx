import { createContext, type ReactNode, use, useCallback, useEffect, useRef, useState } from 'react';
import { requireFresh } from '../data/cache.ts';
import { Refusal } from '../data/errors.ts';
import { Button, type ButtonProps } from '../ui/button.tsx';
import { useLeaveGuard } from '../ui/leave-guard.ts';
import { ErrorNotice } from '../ui/notice.tsx';
import { type FieldLabel, sortProblems } from './problems.ts';
import type { FormContents, FormModel } from './use-form.ts';
import { type Prepare, type Submission, type SubmissionOptions, useSubmission } from './use-submission.ts';

export interface FormProps<Values, Result> extends SubmissionOptions<Result> {
  form: FormModel<Values>;
  /** For a form over something that exists. It is read again before it is saved, to find conflicts. */
  editing?: boolean;
  /** For a user who may see the values, but not change them. */
  readOnly?: boolean;
  onSubmit(contents: FormContents<Values> & { prepare: Prepare }): Promise<Result>;
  className?: string;
  children: ReactNode;
}

interface FormStatus {
  readonly stage: Submission<unknown>['stage'];
  readonly changed: boolean;
  readonly readOnly?: boolean;
  /** What no field shows. */
  readonly error?: Error;
  readonly messagesByField: ReadonlyMap<string, readonly string[]>;
  /** Returns how to take the field out again. */
  addField(field: FieldLabel): () => void;
}

const FormContext = createContext<FormStatus | undefined>(undefined);

export function useFormStatus(): FormStatus {
  const status = use(FormContext);
  if (!status) throw new Error('This belongs inside a form.');
  return status;
}

export function Form<Values, Result>(props: FormProps<Values, Result>) {
  return <SubmittedForm {...props} submission={useSubmission(props)} />;
}

/** For a caller that needs the submission too, as a dialog does. */
export function SubmittedForm<Values, Result>({
  form,
  editing,
  readOnly,
  onSubmit,
  submission,
  className = 'form',
  children,
}: FormProps<Values, Result> & { submission: Submission<Result> }) {
  const element = useRef<HTMLFormElement>(null);
  const [fields, setFields] = useState<readonly FieldLabel[]>([]);
  const addField = useCallback((field: FieldLabel) => {
    setFields((all) => [...all, field]);
    return () => setFields((all) => all.filter((each) => each !== field));
  }, []);

  async function submit(prepare: Prepare): Promise<Result> {
    if (editing) await prepare(requireFresh);
    const contents = form.latest();
    if (contents.conflicting) throw new Conflict();
    const result = await onSubmit({ ...contents, prepare });
    if (editing) contents.forgetEdits();
    return result;
  }

  const { stage, error } = submission;
  useLeaveGuard(!!editing && hasUnsentEdits(form, stage, editing));
  useEffect(() => {
    if (!error) return;
    const invalid = element.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    // A tall dialog's buttons stay in view while its message may be out of it.
    if (!invalid)
      return void element.current?.querySelector('[role="alert"]')?.scrollIntoView({ block: 'nearest' });
    disclose(invalid);
    invalid.focus();
  }, [error]);

  const settled = error instanceof Conflict && !form.conflicting;
  const shown =
    error instanceof Refusal
      ? sortProblems(error, fields)
      : { error: settled ? undefined : error, messagesByField: new Map() };
  return (
    <form
      ref={element}
      className={className}
      onInvalidCapture={({ target }) => disclose(target as Element)}
      onSubmit={(event) => {
        event.preventDefault();
        // React hands a dialog's events to a form around its button too.
        event.stopPropagation();
        void submission.run(submit);
      }}
    >
      <FormContext value={{ ...shown, stage, changed: form.changed, readOnly, addField }}>
        {children}
      </FormContext>
    </form>
  );
}

/** A control that is folded away cannot take the focus, or show what is wrong with it. */
const disclose = (control: Element) => control.closest('details')?.setAttribute('open', '');

/** A form for a new object goes on showing what it has sent, whereas an editing form forgets it. */
export function hasUnsentEdits(
  form: { changed: boolean },
  stage: FormStatus['stage'],
  editing?: boolean,
): boolean {
  return form.changed && (stage === 'idle' || (stage === 'done' && !!editing));
}

class Conflict extends Error {
  override message = 'Nothing was saved. Somebody else has changed a field that you changed too.';
}

export type ShowError = (error: Error) => ReactNode;

/** `show` is for a form that has more to say than the error's message. */
export function FormError({ show }: { show?: ShowError }) {
  const { error } = useFormStatus();
  return error && show ? show(error) : <ErrorNotice error={error} />;
}

export function Submit(props: ButtonProps) {
  const { stage } = useFormStatus();
  return (
    <Button type="submit" variant="primary" pending={stage === 'preparing' || stage === 'sent'} {...props} />
  );
}

/** The foot of a form that stays on its page. */
export function SaveRow() {
  const { stage, changed, readOnly } = useFormStatus();
  if (readOnly) return null;
  return (
    <>
      <FormError />
      <div className="row">
        <Submit disabled={!changed}>Save</Submit>
        <span className="muted" role="status">
          {changed ? 'Not saved yet.' : stage === 'done' && 'Saved.'}
        </span>
      </div>
    </>
  );
}
