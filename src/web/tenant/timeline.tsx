import { usePages } from '../data/use-query.ts';
import {
  TenantTimelineDocument,
  type TenantTimelineQuery,
  type TimelineRowFragment,
} from '../generated/operations.ts';
import { termLabel } from '../limits/terms.ts';
import { formatMoment, sentenceCase } from '../ui/format.ts';
import { FromHistory } from '../ui/from-history.tsx';
import { Card } from '../ui/layout.tsx';
import { LoadMore } from '../ui/load-more.tsx';
import { type Tone, tones } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { useTenant } from './tenant-scope.tsx';

const edgesOf = ({ namespace }: TenantTimelineQuery) =>
  namespace?.timeline && { nodes: namespace.timeline.edges, pageInfo: namespace.timeline.pageInfo };

export function Timeline() {
  const { name, phase, suspended, purged, purgeAt } = useTenant();
  const entries = usePages(TenantTimelineDocument, { name }, edgesOf, {
    refreshOn: [phase, suspended, purged, purgeAt].join(),
  });
  return (
    <FromHistory title="Timeline" from={entries}>
      {(edges) => (
        <Card title="Timeline">
          {edges.length > 0 ? (
            <ol className="timeline">
              {edges.map(({ cursor, node }) => (
                <Entry key={cursor} entry={node} />
              ))}
            </ol>
          ) : (
            <p className="padded muted">Nothing has been recorded.</p>
          )}
          <LoadMore of={entries} label="Show older entries" />
        </Card>
      )}
    </FromHistory>
  );
}

const kindTones: Partial<Record<TimelineRowFragment['kind'], Tone>> = {
  SUSPENDED: 'warning',
  RESUMED: 'good',
  PURGE_SCHEDULED: 'warning',
  PURGED: 'bad',
};

function Entry({ entry: { kind, at, by, to, reason, quota, changes } }: { entry: TimelineRowFragment }) {
  const all = [...changes, ...quota.map(({ name, ...values }) => ({ field: name, ...values }))];
  return (
    <li>
      <span className={`dot tone-${to ? tones[to] : (kindTones[kind] ?? 'neutral')}`} />
      <strong>{to === 'REMOVED' ? 'Retired' : sentenceCase(to ?? kind.replace('_', ' '))}</strong>
      <RelativeTime at={at} />
      {reason && <p>{reason}</p>}
      {all.map((change) => (
        <p key={change.field}>{inWords(kind, change)}</p>
      ))}
      {by && <p>By {by}</p>}
    </li>
  );
}

function inWords(
  kind: TimelineRowFragment['kind'],
  { field, from, to }: TimelineRowFragment['changes'][number],
): string {
  const fromTo = (subject: string): string => `${subject}: ${from ?? 'none'} to ${to ?? 'none'}`;
  if (kind === 'DOMAINS_CHANGED')
    return from && to ? fromTo(field) : `${field} was ${to ? 'added' : 'removed'}`;
  if (field === 'purgeAt')
    return to ? `For ${formatMoment(to)}` : `It was due on ${from && formatMoment(from)}`;
  if (field === 'metadata') return 'Metadata changed';
  if (field === 'displayName') return fromTo('Display name');
  if (field === 'plan') return fromTo('Plan');
  return fromTo(kind === 'PROFILE_CHANGED' ? field.replace('labels.', 'Label ') : termLabel(field));
}
