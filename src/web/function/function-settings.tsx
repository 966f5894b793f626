import { useState } from 'react';
import { httpMethods } from '../../client/http-methods.ts';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { DeleteFunctionDocument, SecretsDocument, UpdateFunctionDocument } from '../generated/operations.ts';
import { ConfirmButton } from '../ui/dialog.tsx';
import { Choice, Form, FormError, type FormValues, Submit, TextField } from '../ui/form.tsx';
import { Card, SettingRow } from '../ui/layout.tsx';
import { navigate, paths } from '../ui/navigation.tsx';
import type { FunctionProps } from './function-props.ts';

const numbers = [
  ['timeoutSeconds', 'Timeout, in seconds'],
  ['idleSeconds', 'Idle time, in seconds'],
  ['minInstances', 'Fewest instances'],
  ['maxInstances', 'Most instances'],
] as const;

const deletion = 'Its routes, schedules and revisions go with it.';

export function FunctionSettings({ selector, fn, refresh }: FunctionProps) {
  const offered = useQuery(SecretsDocument, { namespace: selector.namespace }).data?.secrets ?? [];
  // It may also use secrets that were made with kubectl, which the API does not list.
  const secrets = [...new Set([...fn.secrets, ...offered.map(({ name }) => name)])].sort();
  const [saved, setSaved] = useState(false);

  async function save({ text, all }: FormValues): Promise<void> {
    setSaved(false);
    const route = fn.url && {
      public: text('public') !== '',
      methods: httpMethods.filter((method) => all('methods').includes(method)),
    };
    const scaling = Object.fromEntries(numbers.map(([name]) => [name, Number(text(name))]));
    await mutate(UpdateFunctionDocument, { ...selector, ...route, ...scaling, secrets: all('secrets') });
    await refresh();
    setSaved(true);
  }

  async function remove(): Promise<void> {
    await mutate(DeleteFunctionDocument, selector);
    navigate(paths.tenant(selector.namespace));
  }

  return (
    <>
      <Card title="Configuration">
        <Form className="form padded" onSubmit={save}>
          {fn.url && (
            <>
              <Choice
                label="Public"
                name="public"
                hint="Anyone can call it, with no token."
                defaultChecked={fn.public}
              />
              <Choices legend="Methods" name="methods" values={httpMethods} chosen={fn.methods} />
            </>
          )}
          <div className="field-grid">
            {numbers.map(([name, label]) => (
              <TextField
                key={name}
                label={label}
                name={name}
                type="number"
                min={0}
                required
                defaultValue={fn[name]}
              />
            ))}
          </div>
          {secrets.length > 0 && (
            <Choices legend="Secrets that it can read" name="secrets" values={secrets} chosen={fn.secrets} />
          )}
          <FormError />
          <div className="row">
            <Submit>Save</Submit>
            <span className="muted" role="status">
              {saved && 'Saved.'}
            </span>
          </div>
        </Form>
      </Card>
      <div className="card">
        <SettingRow
          title="Delete this function"
          control={
            <ConfirmButton variant="danger" verb="Delete" subject={fn.name} action={remove}>
              {deletion}
            </ConfirmButton>
          }
        >
          {deletion}
        </SettingRow>
      </div>
    </>
  );
}

interface ChoicesProps {
  legend: string;
  name: string;
  values: readonly string[];
  chosen: readonly string[];
}

function Choices({ legend, name, values, chosen }: ChoicesProps) {
  return (
    <fieldset className="choices">
      <legend>{legend}</legend>
      {values.map((value) => (
        <Choice key={value} label={value} name={name} value={value} defaultChecked={chosen.includes(value)} />
      ))}
    </fieldset>
  );
}
