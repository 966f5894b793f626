import { useQuery } from '../data/use-query.ts';
import { TextField } from '../forms/controls.tsx';
import { EntriesField } from '../forms/entries-field.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { changedEntries, type Entry } from '../forms/merge.ts';
import { type FormContents, useForm } from '../forms/use-form.ts';
import { ConfigMapEntriesDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { dialogFor } from '../ui/list-card.tsx';
import { Notice, Placeholder } from '../ui/notice.tsx';
import { type ConfigurationKind, configMapKind } from './kinds.ts';

interface ConfigurationDialogProps {
  kind: ConfigurationKind;
  /** A secret's values are empty here, so one that is left empty counts as unchanged. */
  existing?: { id: string; name: string; entries: Entry[] };
  readOnly?: boolean;
  onClose(): void;
}

export function ConfigurationDialog({ kind, existing, readOnly, onClose }: ConfigurationDialogProps) {
  const namespace = useTenant().name;
  const form = useForm({
    name: existing?.name ?? '',
    entries: existing?.entries ?? [{ key: '', value: '' }],
  });

  function save({ stored, values }: FormContents<typeof form.values>) {
    const { set, removed } = changedEntries(existing ? stored.entries : [], values.entries);
    const entries = [...set, ...removed.map((key) => ({ key }))];
    return kind.set({
      namespace,
      name: values.name.trim(),
      entries,
      expectedId: existing?.id,
      expectExisting: existing !== undefined,
    });
  }

  // A key that is renamed cannot take its value along, so it must be given one.
  const hiddenValue = ({ key }: Entry) =>
    existing?.entries.some((entry) => entry.key === key) ? { placeholder: 'Unchanged' } : { required: true };
  const { removed } = changedEntries(existing?.entries ?? [], form.values.entries);

  return (
    <FormDialog
      {...dialogFor(kind.noun, existing, readOnly)}
      className="form keys"
      form={form}
      onSubmit={save}
      onClose={onClose}
    >
      {!existing && (
        <TextField
          label="Name"
          field={form.field('name')}
          placeholder={kind.hidden ? 'database' : 'site'}
          required
        />
      )}
      <EntriesField
        label="Keys"
        noun="entry"
        field={form.field('entries')}
        valueProps={kind.hidden ? hiddenValue : undefined}
        hint={
          <>
            {kind.hidden &&
              (existing
                ? 'Type a value to replace the one that is stored. '
                : 'Values cannot be read back here. ')}
            Functions find each key as a file in{' '}
            <code className="path">{`$${kind.folder}/${namespace}/${form.values.name.trim() || '<name>'}/`}</code>
          </>
        }
      />
      {removed.length > 0 && <Notice tone="warning">Saving removes {removed.join(', ')} for good.</Notice>}
    </FormDialog>
  );
}

/** The values can be large, so they are read only for the dialog, and seldom again. */
const entriesPollMs = 30_000;

export function ConfigMapDialog({
  id,
  name,
  ...props
}: {
  id: string;
  name: string;
  readOnly: boolean;
  onClose(): void;
}) {
  const { data, error } = useQuery(
    ConfigMapEntriesDocument,
    { namespace: useTenant().name, name },
    { pollMs: entriesPollMs },
  );
  if (data?.configMap?.id === id)
    return (
      <ConfigurationDialog
        kind={configMapKind}
        existing={{ id, name, entries: data.configMap.entries }}
        {...props}
      />
    );
  return (
    <Dialog title={name} onClose={props.onClose}>
      <div className="form">
        <Placeholder error={error} />
        <footer>
          <Button onClick={props.onClose}>Close</Button>
        </footer>
      </div>
    </Dialog>
  );
}
