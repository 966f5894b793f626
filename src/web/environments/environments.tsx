import { mutate } from '../data/requests.ts';
import { usePages } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { DeleteEnvironmentDocument, EnvironmentsDocument } from '../generated/operations.ts';
import { FunctionLinks } from '../tenant/function-links.tsx';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { languageNames } from '../ui/format.ts';
import { EditButton, ListCard } from '../ui/list-card.tsx';
import { Name } from '../ui/name.tsx';
import { EnvironmentDialog } from './environment-dialog.tsx';

export function Environments() {
  const { mayManage, mayDeploy } = useViewer();
  const { name: namespace, exists, changeable } = useTenant();
  const list = usePages(EnvironmentsDocument, { namespace }, (page) => page.namespace?.environments);
  const mayChange = mayDeploy && changeable;
  return (
    <ListCard
      noun="environment"
      icon="code"
      list={list}
      newDialog={mayChange && ((close) => <EnvironmentDialog onClose={close} />)}
      whenEmpty="Add one for functions that need other limits, or more warm instances, than their language gives."
      note="A language's first function brings an environment along. To use another, choose it for a new function. It can be deleted once no function uses it."
      columns={['Name', 'Runs', 'Warm instances', 'Limits', 'Used by', '']}
    >
      {(environment) => {
        const { name, language, memory, cpu, problem, functions } = environment;
        const limits = [memory && `${memory} memory`, cpu && `${cpu} CPU`].filter(Boolean).join(', ');
        return (
          <>
            <td>
              <strong>
                <Name>{name}</Name>
              </strong>
              {problem && <p className="cell-problem">{problem}</p>}
            </td>
            <td>{language ? languageNames[language] : <code>{environment.image}</code>}</td>
            <td>{environment.poolSize}</td>
            <td>{limits || <span className="muted">The defaults</span>}</td>
            <td>
              <FunctionLinks functions={functions} />
            </td>
            <td className="actions">
              {mayChange && (
                <EditButton
                  subject={name}
                  readOnly={false}
                  dialog={(close) => <EnvironmentDialog existing={environment} onClose={close} />}
                />
              )}
              {mayManage && exists && functions.length === 0 && (
                <ConfirmButton
                  variant="quiet"
                  verb="Delete"
                  subject={name}
                  action={() =>
                    mutate(DeleteEnvironmentDocument, { namespace, name, expectedId: environment.id })
                  }
                >
                  Its warm instances stop. No function uses it.
                </ConfirmButton>
              )}
            </td>
          </>
        );
      }}
    </ListCard>
  );
}
