import { type Loading, useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { ConfigMapsDocument, SecretsDocument, type StoredSecretFragment } from '../generated/operations.ts';
import { FunctionLinks } from '../tenant/function-links.tsx';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { EditButton, ListCard } from '../ui/list-card.tsx';
import { Name } from '../ui/name.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { ConfigMapDialog, ConfigurationDialog } from './configuration-dialog.tsx';
import { type ConfigurationKind, configMapKind, secretKind } from './kinds.ts';

export function Secrets() {
  const { data, error } = useQuery(SecretsDocument, { namespace: useTenant().name });
  const secrets = data?.secrets.map((secret) => ({
    ...secret,
    functions: [...secret.functions, ...secret.buildSecretOf],
  }));
  return <ConfigurationList kind={secretKind} list={{ data: secrets, error }} />;
}

export function ConfigMaps() {
  const { data, error } = useQuery(ConfigMapsDocument, { namespace: useTenant().name });
  return <ConfigurationList kind={configMapKind} list={{ data: data?.configMaps, error }} />;
}

type Stored = Omit<StoredSecretFragment, 'buildSecretOf'>;

function ConfigurationList({ kind, list }: { kind: ConfigurationKind; list: Loading<readonly Stored[]> }) {
  const { mayManage, mayDeploy, backend } = useViewer();
  const { name: namespace, exists, changeable } = useTenant();
  // A secret that has leaked can be rotated while its tenant is suspended.
  const readOnly = !(mayDeploy && (kind.hidden ? exists : changeable));

  const editDialog = ({ id, name, keys }: Stored, close: () => void) =>
    kind.hidden ? (
      <ConfigurationDialog
        kind={kind}
        existing={{ id, name, entries: keys.map((key) => ({ key, value: '' })) }}
        onClose={close}
      />
    ) : (
      <ConfigMapDialog {...{ id, name, readOnly }} onClose={close} />
    );

  return (
    <ListCard
      noun={kind.noun}
      icon={kind.hidden ? 'lock' : 'grid'}
      list={list}
      newDialog={mayDeploy && changeable && ((close) => <ConfigurationDialog kind={kind} onClose={close} />)}
      whenEmpty={`Keep ${kind.hidden ? 'passwords and API keys' : 'settings and small files'} here, apart from the code.`}
      note={
        <>
          Tick a {kind.noun} in a function's settings, and the function finds each key as the file{' '}
          <code className="path">{`$${kind.folder}/${namespace}/<name>/<key>`}</code>.{' '}
          {backend === 'kubernetes' && 'A container image gets the keys as environment variables instead. '}
          It can be deleted once no function uses it.
        </>
      }
      columns={['Name', 'Keys', 'Used by', 'Created', '']}
    >
      {(item) => (
        <>
          <td>
            <strong>
              <Name>{item.name}</Name>
            </strong>
          </td>
          <td>
            <div className="wrapping">
              {item.keys.map((key) => (
                <code key={key} className="key">
                  {key}
                </code>
              ))}
              {item.keys.length === 0 && <span className="muted">None</span>}
            </div>
          </td>
          <td>
            <FunctionLinks functions={item.functions} />
          </td>
          <td className="muted">
            <RelativeTime at={item.createdAt} />
          </td>
          <td className="actions">
            {!(readOnly && kind.hidden) && (
              <EditButton
                subject={item.name}
                readOnly={readOnly}
                dialog={(close) => editDialog(item, close)}
              />
            )}
            {mayManage && exists && item.functions.length === 0 && (
              <ConfirmButton
                variant="quiet"
                verb="Delete"
                subject={item.name}
                action={() => kind.delete({ namespace, name: item.name, expectedId: item.id })}
              >
                Its values cannot be recovered.
              </ConfirmButton>
            )}
          </td>
        </>
      )}
    </ListCard>
  );
}
