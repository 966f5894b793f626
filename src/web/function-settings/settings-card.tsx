import { type ReactNode, useId } from 'react';
import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { Form, SaveRow } from '../forms/form.tsx';
import type { FormContents, FormModel } from '../forms/use-form.ts';
import {
  type SettingsOfFunctionFragment,
  UpdateFunctionDocument,
  type UpdateFunctionInput,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';

export interface SettingsProps {
  fn: SettingsOfFunctionFragment;
}

interface SettingsCardProps<Values> extends SettingsProps {
  title: string;
  about: ReactNode;
  form: FormModel<Values>;
  /** The changes, as the API takes them. */
  input(contents: FormContents<Values>): Omit<UpdateFunctionInput, 'name'>;
  children: ReactNode;
}

/** A group of a function's settings, which is saved by itself. */
export function SettingsCard<Values>({ fn, title, about, form, input, children }: SettingsCardProps<Values>) {
  const { mayDeploy } = useViewer();
  const { name: namespace, changeable } = useTenant();
  const titleId = useId();
  return (
    <section className="card settings-card" aria-labelledby={titleId}>
      <div>
        <h2 id={titleId}>{title}</h2>
        <p className="muted">{about}</p>
      </div>
      <Form
        title={`Save “${title}” of ${fn.name}`}
        form={form}
        editing
        readOnly={!(mayDeploy && changeable)}
        onSubmit={(contents) =>
          mutate(UpdateFunctionDocument, { namespace, name: fn.name, expectedId: fn.id, ...input(contents) })
        }
      >
        {children}
        <SaveRow />
      </Form>
    </section>
  );
}
