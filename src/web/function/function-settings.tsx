import { httpMethods } from '../../client/http-methods.ts';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { Checkbox, Checkboxes, TextField } from '../forms/controls.tsx';
import { Form, SaveRow } from '../forms/form.tsx';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { type FormContents, ifChanged, useForm } from '../forms/use-form.ts';
import { DeleteFunctionDocument, SecretsDocument, UpdateFunctionDocument } from '../generated/operations.ts';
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

const deletion =
  'Its schedules, its revisions and the routes that lead only to it go with it. A route that it shares stays, and the other functions get its share of the calls.';

export function FunctionSettings({ selector, fn }: FunctionProps) {
  const { mayDeploy } = useViewer();
  const offered = useQuery(SecretsDocument, { namespace: selector.namespace }).data?.secrets ?? [];
  // It may also use secrets that were made with kubectl, which the API does not list.
  const secrets = [...new Set([...fn.secrets, ...offered.map(({ name }) => name)])].sort();
  const ownIsPublic = isOwnRoutePublic(fn);
  const form = useForm({
    public: ownIsPublic,
    methods: fn.methods,
    timeoutSeconds: String(fn.timeoutSeconds),
    idleSeconds: String(fn.idleSeconds),
    minInstances: String(fn.minInstances),
    maxInstances: String(fn.maxInstances),
    memory: fn.memory ?? '',
    secrets: fn.secrets,
  });

  const save = ({ changes }: FormContents<typeof form.values>) =>
    mutate(UpdateFunctionDocument, {
      ...selector,
      ...changes,
      timeoutSeconds: ifChanged(changes.timeoutSeconds, Number),
      idleSeconds: ifChanged(changes.idleSeconds, Number),
      minInstances: ifChanged(changes.minInstances, Number),
      maxInstances: ifChanged(changes.maxInstances, Number),
      memory: changes.memory?.trim(),
    });

  return (
    <>
      <Card title="Configuration">
        <Form
          title={`Save the settings of ${fn.name}`}
          className="form padded"
          form={form}
          editing
          onSubmit={save}
        >
          {fn.url && (
            <>
              <Checkbox
                label="Its own route is public"
                field={form.field('public')}
                hint="Anyone can call that route, with no token."
              />
              {fn.public && !ownIsPublic && (
                <Notice tone="warning">
                  Anyone can call this function through another route. The Routes tab lists them.
                </Notice>
              )}
              <Checkboxes label="Methods" field={form.field('methods')} options={httpMethods} />
            </>
          )}
          <div className="field-grid">
            {numbers.map(([name, label]) => (
              <TextField key={name} label={label} field={form.field(name)} type="number" min={0} required />
            ))}
          </div>
          <TextField
            label="Memory limit"
            field={form.field('memory')}
            placeholder="The default"
            hint="For each instance, such as 512Mi or 2Gi. It applies once the code has loaded with it."
          />
          {secrets.length > 0 && (
            <Checkboxes label="Secrets that it can read" field={form.field('secrets')} options={secrets} />
          )}
          {mayDeploy && <SaveRow />}
        </Form>
      </Card>
      <div className="card">
        <SettingRow
          title="Delete this function"
          control={
            <ConfirmButton
              variant="danger"
              verb="Delete"
              subject={fn.name}
              action={() => mutate(DeleteFunctionDocument, selector)}
              onDone={() => navigate(paths.tenant(selector.namespace))}
            >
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
