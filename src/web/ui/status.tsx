import type { ReactNode } from 'react';
import type {
  BuildStatus,
  FunctionStatus,
  JobStatus,
  NamespacePhase,
  PartState,
  RevisionState,
  TenantStandingFragment,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { sentenceCase } from './format.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'good' | 'busy' | 'bad' | 'warning' | 'neutral';
type State = NamespacePhase | PartState | FunctionStatus | BuildStatus | RevisionState | JobStatus;

export const tones: Record<State, Tone> = {
  ACTIVE: 'good',
  READY: 'good',
  SUCCEEDED: 'good',
  SERVING: 'good',
  DISCOVERED: 'busy',
  REGISTERING: 'busy',
  DEREGISTERING: 'busy',
  BUILDING: 'busy',
  RUNNING: 'busy',
  CHECKING: 'busy',
  CANARY: 'warning',
  FAILED: 'bad',
  DEAD: 'bad',
  QUEUED: 'warning',
  CANCELLED: 'neutral',
  EARLIER: 'neutral',
  PENDING: 'neutral',
  REMOVED: 'neutral',
  NONE: 'neutral',
};

const icons: Record<Tone, IconName> = {
  good: 'check',
  busy: 'spinner',
  bad: 'close',
  warning: 'alert',
  neutral: 'circle',
};

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}

export function StateBadge({ state }: { state: State }) {
  return (
    <Badge tone={tones[state]}>
      <span className="dot" />
      {sentenceCase(state)}
    </Badge>
  );
}

/** A shape as well as a colour, for those who cannot tell the colours apart. */
export function StateIcon({ state }: { state: State }) {
  return (
    <span className={`state-icon tone-${tones[state]}`} role="img" aria-label={sentenceCase(state)}>
      <Icon name={icons[tones[state]]} />
    </span>
  );
}

export function TenantBadges({ tenant }: { tenant: TenantStandingFragment }) {
  if (tenant.purged)
    return <Badge tone="bad">{tenant.phase === 'REMOVED' ? 'Purged' : 'Being purged'}</Badge>;
  if (tenant.phase === 'REMOVED') return <Badge>Retired</Badge>;
  const suspended = tenant.suspended && <Badge tone="warning">Suspended</Badge>;
  if (suspended && tenant.phase === 'ACTIVE') return suspended;
  return (
    <>
      <StateBadge state={tenant.phase} /> {suspended}
    </>
  );
}

/** A function that is sound is still not ready while its tenant takes no calls. */
export function FunctionBadge({ status }: { status: FunctionStatus }) {
  const { callable, suspended, retired } = useTenant();
  if (callable || status !== 'READY') return <StateBadge state={status} />;
  if (retired) return <Badge>Retired</Badge>;
  return suspended ? <Badge tone="warning">Suspended</Badge> : <Badge>Waiting for its tenant</Badge>;
}

export function AccessBadge({ isPublic }: { isPublic: boolean }) {
  return <Badge>{isPublic ? 'Public' : 'Private'}</Badge>;
}

export function HttpStatus({ status }: { status: number }) {
  return <Badge tone={status >= 500 ? 'bad' : status >= 400 ? 'warning' : 'good'}>{status}</Badge>;
}
