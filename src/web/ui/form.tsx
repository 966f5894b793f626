import { type ComponentProps, createContext, type ReactNode, use, useId } from 'react';
import { Refusal } from '../data/errors.ts';
import { Button, type ButtonProps } from './button.tsx';
import { ErrorNotice } from './notice.tsx';
import { useAction } from './use-action.ts';

export interface FormValues {
  /** Empty for a field that is absent, or a box that is not ticked. */
  text(name: string): string;
}

const FormState = createContext<{ pending: boolean; error?: Error }>({ pending: false });

interface FormProps {
  onSubmit(values: FormValues): Promise<unknown>;
  className?: string;
  children: ReactNode;
}

/** A field that is named after an input field of the mutation is marked when the server refuses its value. */
export function Form({ onSubmit, className = 'form', children }: FormProps) {
  const { run, ...state } = useAction(onSubmit);
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        void run({
          text: (name) => String(data.get(name) ?? ''),
        });
      }}
    >
      <FormState value={state}>{children}</FormState>
    </form>
  );
}

export type ShowError = (error: Error) => ReactNode;

/** `show` is for a form that has more to say than the error's message. */
export function FormError({ show }: { show?: ShowError }) {
  const { error } = use(FormState);
  return error && show ? show(error) : <ErrorNotice error={error} />;
}

export function Submit(props: ButtonProps) {
  return <Button type="submit" variant="primary" pending={use(FormState).pending} {...props} />;
}

interface FieldProps {
  label: string;
  name: string;
  hint?: ReactNode;
}

function Field({ label, name, hint, control }: FieldProps & { control(props: object): ReactNode }) {
  const id = useId();
  const { error } = use(FormState);
  const invalid = error instanceof Refusal && error.fields.includes(name);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, name, 'aria-invalid': invalid, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

const verbatim = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

export function TextField({ label, name, hint, ...props }: FieldProps & ComponentProps<'input'>) {
  return <Field {...{ label, name, hint }} control={(own) => <input {...verbatim} {...own} {...props} />} />;
}

export function TextArea({ label, name, hint, ...props }: FieldProps & ComponentProps<'textarea'>) {
  return (
    <Field {...{ label, name, hint }} control={(own) => <textarea {...verbatim} {...own} {...props} />} />
  );
}

export function Select({ label, name, hint, ...props }: FieldProps & ComponentProps<'select'>) {
  return <Field {...{ label, name, hint }} control={(own) => <select {...own} {...props} />} />;
}

export function Choice({ label, hint, ...props }: FieldProps & ComponentProps<'input'>) {
  return (
    <label className="choice">
      <input type="checkbox" {...props} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
