import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { DeleteSecretDocument, SecretsDocument, SetSecretDocument } from '../generated/operations.ts';
import { ConfirmButton, DialogButton, FormDialog } from '../ui/dialog.tsx';
import { type FormValues, TextArea, TextField } from '../ui/form.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/notice.tsx';
import { RelativeTime } from '../ui/time.tsx';

export function Secrets({ namespace }: { namespace: string }) {
  const { mayManage, mayDeploy } = useViewer();
  const query = useQuery(SecretsDocument, { namespace });
  const remove = (name: string) => mutate(DeleteSecretDocument, { namespace, name }).then(query.refresh);

  async function save({ text }: FormValues): Promise<void> {
    const entries = [{ key: text('key').trim(), value: text('value') }];
    await mutate(SetSecretDocument, { namespace, name: text('name').trim(), entries });
    await query.refresh();
  }

  const dialog = (close: () => void) => (
    <FormDialog
      title="Set a secret"
      submit="Save"
      onSubmit={(values) => save(values).then(close)}
      onClose={close}
    >
      <TextField
        label="Name"
        name="name"
        placeholder="database"
        required
        hint="An existing secret keeps its other keys."
      />
      <TextField
        label="Key"
        name="key"
        placeholder="password"
        required
        hint="The name of the file that a function sees."
      />
      <TextArea label="Value" name="value" rows={3} required hint="It cannot be read back here." />
    </FormDialog>
  );

  return (
    <Card
      title="Secrets"
      actions={
        mayDeploy && (
          <DialogButton icon="plus" dialog={dialog}>
            Set secret
          </DialogButton>
        )
      }
    >
      <Loaded from={query}>
        {({ secrets }) =>
          secrets.length === 0 ? (
            <Empty icon="lock" title="No secrets yet">
              Set one, then tick it in a function's settings. The function reads it as a file.
            </Empty>
          ) : (
            <Table label="secrets" columns={['Name', 'Keys', 'Used by', 'Created', '']}>
              {secrets.map(({ name, keys, functions, createdAt }) => (
                <tr key={name}>
                  <td>
                    <strong>{name}</strong>
                  </td>
                  <td>
                    <code>{keys.join(', ')}</code>
                  </td>
                  <td className="muted">{functions.map((fn) => fn.name).join(', ') || 'No function'}</td>
                  <td className="muted">
                    <RelativeTime at={createdAt} />
                  </td>
                  <td className="actions">
                    {mayManage && (
                      <ConfirmButton variant="quiet" verb="Delete" subject={name} action={() => remove(name)}>
                        Its values cannot be recovered.
                      </ConfirmButton>
                    )}
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
    </Card>
  );
}
