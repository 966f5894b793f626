import { useState } from 'react';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import {
  RevisionFiguresDocument,
  type RevisionRowFragment,
  RollbackFunctionDocument,
} from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import type { FormValues } from '../ui/form.tsx';
import { formatCount } from '../ui/format.ts';
import { isHistoryAway } from '../ui/from-history.tsx';
import { Card, Table } from '../ui/layout.tsx';
import { Empty, ErrorNotice, Notice } from '../ui/notice.tsx';
import { Badge, StateBadge } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { DeployError } from './deploy-error.tsx';
import type { FunctionProps } from './function-props.ts';
import { SkipCheck, wantsCheck } from './skip-check.tsx';

const columns = ['Revision', 'State', 'Calls', 'Errors', 'Author', 'Deployed', ''];

export function Revisions(props: FunctionProps) {
  const { selector, fn } = props;
  const { mayDeploy } = useViewer();
  const figures = useQuery(RevisionFiguresDocument, selector, { pollMs: 3000 });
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
    <Card title="Revisions">
      {isHistoryAway(figures.error) ? (
        <Notice tone="warning">The history is unavailable, so calls and errors are not shown.</Notice>
      ) : (
        <ErrorNotice error={figures.error} />
      )}
      <Table label="revisions" columns={columns}>
        {fn.revisions.map((revision) => {
          const { number, state, active, error, image, author, createdAt } = revision;
          const total = counted?.find((each) => each.number === number)?.figures.total;
          return (
            <tr key={number}>
              <td>
                <strong>Revision {number}</strong> {image && <code className="muted">{image}</code>}
              </td>
              <td>
                <StateBadge state={state} />{' '}
                {active && state === 'FAILED' && <Badge tone="warning">Gets the calls</Badge>}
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
      <footer className="muted">Calls and errors are those of the last hour.</footer>
      {target !== undefined && (
        <RollbackDialog {...props} revision={target} onClose={() => setTarget(undefined)} />
      )}
    </Card>
  );
}

function canRun({ image, package: code }: RevisionRowFragment): boolean {
  return image != null || code?.buildStatus === 'SUCCEEDED' || code?.buildStatus === 'NONE';
}

interface RollbackProps extends FunctionProps {
  revision: number;
  onClose(): void;
}

function RollbackDialog({ selector, fn, refresh, revision, onClose }: RollbackProps) {
  async function rollBack(values: FormValues): Promise<void> {
    const check = wantsCheck(values);
    await mutate(RollbackFunctionDocument, { ...selector, revision, check }).finally(refresh);
    onClose();
  }
  return (
    <FormDialog
      title={`Roll back to revision ${revision}?`}
      submit="Roll back"
      submitProps={{ variant: 'danger' }}
      onSubmit={rollBack}
      onClose={onClose}
      showError={(error) => <DeployError error={error} fn={fn} />}
    >
      <p className="muted">
        Its code takes over once it has loaded on one instance. Settings stay as they are.
        {fn.canary && ' The canary ends.'}
      </p>
      <SkipCheck />
    </FormDialog>
  );
}
