import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { RollbackFunctionDocument } from '../generated/operations.ts';
import { ConfirmButton } from '../ui/dialog.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Empty } from '../ui/notice.tsx';
import { Badge, StateBadge } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import type { FunctionProps } from './function-props.ts';

export function Revisions({ selector, fn, refresh }: FunctionProps) {
  const { mayManage } = useViewer();
  const rollBack = (revision: number) =>
    mutate(RollbackFunctionDocument, { ...selector, revision }).then(refresh);
  return (
    <Card title="Revisions">
      {fn.revisions.length === 0 ? (
        <Empty icon="clock" title="No revisions">
          Each deployment of code makes one.
        </Empty>
      ) : (
        <Table label="revisions" columns={['Revision', 'State', 'Author', 'Deployed', '']}>
          {fn.revisions.map(({ number, active, author, createdAt, package: code }) => {
            const build = code?.buildStatus;
            const runnable = build === 'SUCCEEDED' || build === 'NONE';
            return (
              <tr key={number}>
                <td>
                  <strong>Revision {number}</strong>
                </td>
                <td>
                  {active && <Badge tone="good">Serving</Badge>}{' '}
                  {build && !runnable && <StateBadge state={build} />}
                </td>
                <td className="muted">{author ?? '–'}</td>
                <td className="muted">
                  <RelativeTime at={createdAt} />
                </td>
                <td className="actions">
                  {mayManage && runnable && number !== fn.revision && (
                    <ConfirmButton
                      verb="Roll back"
                      subject={`to revision ${number}`}
                      action={() => rollBack(number)}
                    >
                      The next call runs that revision's code. Settings stay as they are.
                    </ConfirmButton>
                  )}
                </td>
              </tr>
            );
          })}
        </Table>
      )}
    </Card>
  );
}
