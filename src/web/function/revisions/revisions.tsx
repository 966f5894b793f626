import { useState } from 'react';
import { mutate } from '../../data/requests.ts';
import { useQuery } from '../../data/use-query.ts';
import { useViewer } from '../../data/viewer.ts';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { useForm } from '../../forms/use-form.ts';
import {
  RevisionFiguresDocument,
  type RevisionRowFragment,
  RollbackFunctionDocument,
} from '../../generated/operations.ts';
import { useTenant } from '../../tenant/tenant-scope.tsx';
import { Button } from '../../ui/button.tsx';
import { formatCount } from '../../ui/format.ts';
import { isHistoryAway } from '../../ui/from-history.tsx';
import { Card, Table } from '../../ui/layout.tsx';
import { Name } from '../../ui/name.tsx';
import { Link, paths, useSearchParameter } from '../../ui/navigation.tsx';
import { Empty, ErrorNotice, Notice } from '../../ui/notice.tsx';
import { RelativeTime } from '../../ui/time.tsx';
import { DeployError } from '../deploy/deploy-error.tsx';
import { SkipCheck } from '../deploy/fields.tsx';
import { outcomeOf } from '../deploy/outcome.ts';
import type { FunctionProps } from '../function-props.ts';
import { RevisionBadge } from './revision-badge.tsx';
import { RevisionDetail } from './revision-detail.tsx';

const columns = ['Revision', 'State', 'Calls', 'Errors', 'Author', 'Deployed', ''];

export function Revisions(props: FunctionProps) {
  const { selector, fn } = props;
  const { changeable } = useTenant();
  const mayDeploy = useViewer().mayDeploy && changeable;
  const [chosen] = useSearchParameter('revision');
  const shown = fn.revisions.find(({ number }) => String(number) === chosen);
  const here = `${paths.function(selector.namespace, fn.name)}/revisions`;
  const figures = useQuery(RevisionFiguresDocument, selector);
  const counted = figures.error ? undefined : figures.data?.function?.revisions;
  // Not in the row, whose button goes while the rollback is being checked and would take the dialog along.
  const [target, setTarget] = useState<number>();

  if (fn.revisions.length === 0)
    return (
      <Card title="Revisions">
        <Empty icon="clock" title="No revisions">
          Each deploy of new code makes one.
        </Empty>
      </Card>
    );
  return (
    <>
      {' '}
      <Card title="Revisions">
        {isHistoryAway(figures.error) ? (
          <Notice tone="warning">The history is unavailable, so calls and errors are not shown.</Notice>
        ) : (
          <ErrorNotice error={figures.error} />
        )}
        <Table label="revisions" columns={columns}>
          {fn.revisions.map((revision) => {
            const { number, error, image, author, createdAt } = revision;
            const total = counted?.find((each) => each.number === number)?.figures.total;
            return (
              <tr key={number}>
                <td>
                  <Link
                    className="revision-link"
                    to={`${here}?revision=${number}`}
                    aria-current={revision === shown}
                  >
                    Revision {number}
                  </Link>{' '}
                  {image && (
                    <code className="muted">
                      <Name>{image}</Name>
                    </code>
                  )}
                </td>
                <td>
                  <RevisionBadge revision={revision} />
                  {error && <p className="cell-problem mono">{error}</p>}
                </td>
                <td>{total ? formatCount(total.calls) : '–'}</td>
                <td>{total ? formatCount(total.errors) : '–'}</td>
                <td className="muted">{author ?? '–'}</td>
                <td className="muted">
                  <RelativeTime at={createdAt} />
                </td>
                <td className="actions">
                  {mayDeploy && canRun(revision) && number !== fn.revision && (
                    <Button
                      aria-label={`Roll back to revision ${number}`}
                      aria-haspopup="dialog"
                      onClick={() => setTarget(number)}
                    >
                      Roll back
                    </Button>
                  )}
                </td>
              </tr>
            );
          })}
        </Table>
        <footer className="muted">
          Choose a revision to see its code and its changes. Calls and errors are those of the last hour.
        </footer>
        {mayDeploy && target !== undefined && (
          <RollbackDialog {...props} revision={target} onClose={() => setTarget(undefined)} />
        )}
      </Card>
      {shown ? (
        <RevisionDetail key={shown.number} {...props} revision={shown} />
      ) : (
        chosen && <Notice tone="warning">That revision is not kept. Only the last five are.</Notice>
      )}
    </>
  );
}

function canRun({ image, package: code }: RevisionRowFragment): boolean {
  return image != null || code?.buildStatus === 'SUCCEEDED' || code?.buildStatus === 'NONE';
}

interface RollbackProps extends FunctionProps {
  revision: number;
  onClose(): void;
}

function RollbackDialog({ selector, fn, revision, onClose }: RollbackProps) {
  const form = useForm({ skipCheck: false });
  return (
    <FormDialog
      title={`Roll back to revision ${revision}?`}
      submit="Roll back"
      submitProps={{ variant: 'danger' }}
      form={form}
      onSubmit={({ values }) =>
        mutate(RollbackFunctionDocument, {
          ...selector,
          expectedId: fn.id,
          revision,
          check: !values.skipCheck,
        })
      }
      showLate={({ rollbackFunction }) => outcomeOf(rollbackFunction.function)}
      onClose={onClose}
      showError={(error) => <DeployError error={error} fn={fn} />}
    >
      <p className="muted">
        Its code takes over once it has loaded on one instance. Settings stay as they are.
        {fn.canary && ' The canary ends.'}
      </p>
      <SkipCheck field={form.field('skipCheck')} />
    </FormDialog>
  );
}
