import { useState } from 'react';
import { httpMethods } from '../../client/http-methods.ts';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import {
  DeleteFunctionDocument,
  type HttpMethod,
  SecretsDocument,
  UpdateFunctionDocument,
} from '../generated/operations.ts';
import { ConfirmButton } from '../ui/dialog.tsx';
import { Choice, Form, FormError, Submit, TextField } from '../ui/form.tsx';
import { Card, SettingRow } from '../ui/layout.tsx';
import { navigate, paths } from '../ui/navigation.tsx';
import { Notice } from '../ui/notice.tsx';
import type { FunctionProps } from './function-props.ts';
import { isOwnRoutePublic } from './own-route.ts';

const numbers = [
  ['timeoutSeconds', 'Timeout, in seconds'],
  ['idleSeconds', 'Idle time, in seconds'],
  ['minInstances', 'Fewest instances'],
  ['maxInstances', 'Most instances'],
] as const;

/** A number is the text of its field, which may be empty while it is being typed. */
interface Settings extends Record<(typeof numbers)[number][0], string> {
  memory: string;
  public: boolean;
  methods: HttpMethod[];
  secrets: string[];
}

const deletion =
  'Its schedules, its revisions and the routes that lead only to it go with it. A route that it shares stays, and the other functions get its share of the calls.';

export function FunctionSettings({ selector, fn, refresh }: FunctionProps) {
  const { mayDeploy } = useViewer();
  const offered = useQuery(SecretsDocument, { namespace: selector.namespace }).data?.secrets ?? [];
  // It may also use secrets that were made with kubectl, which the API does not list.
  const secrets = [...new Set([...fn.secrets, ...offered.map(({ name }) => name)])].sort();
  const [saved, setSaved] = useState(false);

  // Only these are sent. Sending a field has effects even if its value is the same, and could undo somebody else's change.
  const [edits, setEdits] = useState<Partial<Settings>>({});
  const ownIsPublic = isOwnRoutePublic(fn);

  function edit<Name extends keyof Settings>(
    name: Name,
    value: Settings[Name],
    stored: Settings[Name],
  ): void {
    const isSame = String([value].flat().sort()) === String([stored].flat().sort());
    setEdits({ ...edits, [name]: isSame ? undefined : value });
    setSaved(false);
  }

  async function save(): Promise<void> {
    setSaved(false);
    const scaling = numbers.flatMap(([name]) => (edits[name] ? [[name, Number(edits[name])] as const] : []));
    await mutate(UpdateFunctionDocument, {
      ...selector,
      ...Object.fromEntries(scaling),
      memory: edits.memory?.trim(),
      public: edits.public,
      methods: edits.methods,
      secrets: edits.secrets,
    });
    await refresh();
    // What was typed while this was on its way is yet to be saved.
    setEdits((now) => (now === edits ? {} : now));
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
                label="Its own route is public"
                name="public"
                hint="Anyone can call that route, with no token."
                checked={edits.public ?? ownIsPublic}
                onChange={(event) => edit('public', event.target.checked, ownIsPublic)}
              />
              {fn.public && !ownIsPublic && (
                <Notice tone="warning">
                  Anyone can call this function through another route. The Routes tab lists them.
                </Notice>
              )}
              <Choices
                legend="Methods"
                name="methods"
                values={httpMethods}
                chosen={edits.methods ?? fn.methods}
                onChange={(methods) => edit('methods', methods, fn.methods)}
              />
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
                value={edits[name] ?? fn[name]}
                onChange={(event) => edit(name, event.target.value, String(fn[name]))}
              />
            ))}
          </div>
          <TextField
            label="Memory limit"
            name="memory"
            placeholder="The default"
            hint="For each instance, such as 512Mi or 2Gi. It applies once the code has loaded with it."
            value={edits.memory ?? fn.memory ?? ''}
            onChange={(event) => edit('memory', event.target.value, fn.memory ?? '')}
          />
          {secrets.length > 0 && (
            <Choices
              legend="Secrets that it can read"
              name="secrets"
              values={secrets}
              chosen={edits.secrets ?? fn.secrets}
              onChange={(names) => edit('secrets', names, fn.secrets)}
            />
          )}
          <FormError />
          <div className="row">
            <Submit disabled={!mayDeploy}>Save</Submit>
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

interface ChoicesProps<Value> {
  legend: string;
  name: string;
  values: readonly Value[];
  chosen: readonly Value[];
  onChange(chosen: Value[]): void;
}

function Choices<Value extends string>({ legend, name, values, chosen, onChange }: ChoicesProps<Value>) {
  return (
    <fieldset className="choices">
      <legend>{legend}</legend>
      {values.map((value) => (
        <Choice
          key={value}
          label={value}
          name={name}
          checked={chosen.includes(value)}
          onChange={({ target }) =>
            onChange(target.checked ? [...chosen, value] : chosen.filter((each) => each !== value))
          }
        />
      ))}
    </fieldset>
  );
}
