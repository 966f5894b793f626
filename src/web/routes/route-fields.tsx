// The fields that a function's own route shares with every other.
import { httpMethods } from '../../client/http-methods.ts';
import { Checkbox, Checkboxes, MoreFields, TextField } from '../forms/controls.tsx';
import { type FormContents, type FormModel, ifChanged } from '../forms/use-form.ts';
import type { CorsFragment, HttpMethod } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';

interface Route {
  route: string;
  public: boolean;
  methods: HttpMethod[];
  cors: CorsFragment | null;
}

export const routeValues = ({ cors, ...route }: Route) => ({
  route: route.route,
  public: route.public,
  methods: route.methods,
  allowOrigins: cors?.allowOrigins.join(', ') ?? '',
  allowMethods: cors?.allowMethods ?? [],
  // Without a setting, these two show what the server gives a new one.
  allowHeaders: cors?.allowHeaders.join(', ') ?? '*',
  maxAge: cors ? (cors.maxAge ?? '') : '10m',
  exposeHeaders: cors?.exposeHeaders.join(', ') ?? '',
  allowCredentials: cors?.allowCredentials ?? false,
});

type RouteValues = ReturnType<typeof routeValues>;
type RouteForm = Pick<FormModel<RouteValues>, 'field' | 'values'>;

const listIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export function routeChanges(contents: FormContents<RouteValues>) {
  const { route, public: isPublic, methods } = contents.changes;
  return { route: route?.trim(), public: isPublic, methods, cors: corsChanges(contents) };
}

function corsChanges({ values, changes }: FormContents<RouteValues>) {
  const allowOrigins = ifChanged(changes.allowOrigins, listIn);
  if (listIn(values.allowOrigins).length === 0) return allowOrigins && { allowOrigins };
  const cors = {
    allowOrigins,
    allowMethods: changes.allowMethods,
    allowHeaders: ifChanged(changes.allowHeaders, listIn),
    exposeHeaders: ifChanged(changes.exposeHeaders, listIn),
    allowCredentials: changes.allowCredentials,
    maxAge: changes.maxAge,
  };
  return Object.values(cors).some((change) => change !== undefined) ? cors : undefined;
}

export function PathField({ form, name, required }: { form: RouteForm; name: string; required: boolean }) {
  const { routePrefix } = useTenant();
  return (
    <TextField
      label="Path"
      field={form.field('route')}
      className="mono"
      placeholder={`${routePrefix}/${name}`}
      required={required}
      hint={`It lies below ${routePrefix}. Write {id} for any one segment, or end it with /* for all below it too.`}
    />
  );
}

export function AccessFields({ form }: { form: RouteForm }) {
  return (
    <>
      <Checkbox
        label="Public"
        field={form.field('public')}
        hint="Anyone can call this route, with no token."
      />
      <Checkboxes label="Methods" field={form.field('methods')} options={httpMethods} />
    </>
  );
}

// The server's refusals do not say which part of the CORS setting is wrong, so these are caught at their fields.
const headerNames = {
  pattern: String.raw`[\w\s,!#$%&'*+.^\x60\|~\-]*`,
  title: 'Names of headers, separated by commas',
};
const span = { pattern: String.raw`0|([\d.]+(ms|s|m|h))+`, title: 'A span such as 30s, 10m or 2h' };

export function CorsFields({ form }: { form: RouteForm }) {
  const isOn = form.values.allowOrigins.trim() !== '';
  return (
    <MoreFields label={`Calls from other websites (CORS): ${isOn ? 'on' : 'off'}`}>
      <TextField
        label="Allowed origins"
        field={form.field('allowOrigins')}
        apiNames={['cors']}
        placeholder="https://app.example.com"
        hint="The sites whose pages may call this route while it is public. Separate them with commas, or write * for any."
      />
      {isOn && (
        <>
          <Checkboxes
            label="Allowed methods"
            field={form.field('allowMethods')}
            options={httpMethods}
            hint="With none ticked, all that the route takes."
          />
          <div className="field-grid">
            <TextField
              label="Allowed headers"
              field={form.field('allowHeaders')}
              {...headerNames}
              hint="Those that pages may send, or * for any."
            />
            <TextField
              label="Exposed headers"
              field={form.field('exposeHeaders')}
              {...headerNames}
              hint="Those that pages may read."
            />
            <TextField
              label="Preflight cache"
              field={form.field('maxAge')}
              {...span}
              hint="How long browsers keep the permission."
            />
          </div>
          <Checkbox
            label="Allow cookies"
            field={form.field('allowCredentials')}
            hint="Only for origins that are named."
          />
        </>
      )}
    </MoreFields>
  );
}
