import { mutate } from '../data/requests.ts';
import { Checkbox, MoreFields, TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { Entry } from '../forms/merge.ts';
import { type FormContents, ifChanged, useForm } from '../forms/use-form.ts';
import { CreateRouteDocument, type RouteRowFragment, UpdateRouteDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { dialogFor } from '../ui/list-card.tsx';
import { AccessFields, CorsFields, PathField, routeChanges, routeValues } from './route-fields.tsx';
import { TargetsField } from './targets-field.tsx';

interface RouteDialogProps {
  existing?: RouteRowFragment;
  /** Where a new route leads at first. */
  functionName?: string;
  readOnly?: boolean;
  onClose(): void;
}

/** With `/*` after a prefix, which is how the API takes one too. */
export const pathOf = ({ route, prefix }: RouteRowFragment): string =>
  route ?? `${prefix?.replace(/\/$/, '')}/*`;

const targetsIn = (entries: Entry[]) =>
  entries.map(({ key, value }) => ({ name: key, weight: entries.length > 1 ? Number(value) : 100 }));

export function RouteDialog({ existing, functionName = '', readOnly, onClose }: RouteDialogProps) {
  const namespace = useTenant().name;
  const targets = existing?.functions ?? [{ name: functionName, weight: 100 }];
  const form = useForm({
    ...routeValues(
      existing
        ? { ...existing, route: pathOf(existing) }
        : { route: '', public: false, methods: ['GET'], cors: null },
    ),
    name: existing?.name ?? '',
    functions: targets.map(({ name, weight }): Entry => ({ key: name, value: String(weight) })),
    host: existing?.host ?? '',
    keepPrefix: existing?.keepPrefix ?? false,
  });

  function save(contents: FormContents<typeof form.values>): Promise<unknown> {
    const { values, changes } = contents;
    const input = {
      namespace,
      name: values.name.trim(),
      ...routeChanges(contents),
      host: changes.host?.trim(),
      keepPrefix: changes.keepPrefix,
    };
    return existing
      ? mutate(UpdateRouteDocument, {
          ...input,
          expectedId: existing.id,
          functions: ifChanged(changes.functions, targetsIn),
        })
      : mutate(CreateRouteDocument, { ...input, functions: targetsIn(values.functions) });
  }

  return (
    <FormDialog {...dialogFor('route', existing, readOnly)} form={form} onSubmit={save} onClose={onClose}>
      {!existing && <TextField label="Name" field={form.field('name')} placeholder="orders" required />}
      <PathField form={form} name={form.values.name.trim() || 'orders'} required={existing !== undefined} />
      {form.values.route.trim().endsWith('/*') && (
        <Checkbox
          label="Keep the prefix"
          field={form.field('keepPrefix')}
          hint="The function sees the whole path, and not only what follows the prefix."
        />
      )}
      <TargetsField field={form.field('functions')} />
      <AccessFields form={form} />
      <MoreFields label={`Host: ${form.values.host.trim() || 'any'}`}>
        <TextField
          label="Only for this host"
          field={form.field('host')}
          placeholder="api.example.com"
          hint="Leave it empty to answer on every host."
        />
      </MoreFields>
      <CorsFields form={form} />
    </FormDialog>
  );
}
