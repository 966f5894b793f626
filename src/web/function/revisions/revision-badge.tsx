import type { RevisionRowFragment } from '../../generated/operations.ts';
import { useTenant } from '../../tenant/tenant-scope.tsx';
import { Badge, StateBadge } from '../../ui/status.tsx';

/** A revision's state. None serves while its tenant takes no calls, and one that skipped its check may not load. */
export function RevisionBadge({ revision: { state, active, unchecked } }: { revision: RevisionRowFragment }) {
  const { callable } = useTenant();
  if (!callable && (state === 'SERVING' || state === 'CANARY')) return <Badge>Paused</Badge>;
  const unproved = state === 'SERVING' && unchecked;
  return (
    <>
      {unproved ? <Badge tone="warning">Unchecked</Badge> : <StateBadge state={state} />}{' '}
      {callable && active && (unproved || state === 'FAILED') && <Badge tone="warning">Gets the calls</Badge>}
    </>
  );
}
