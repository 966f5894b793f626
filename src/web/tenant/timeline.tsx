import { useState } from 'react';
import { request } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import {
  type TenantDetailFragment,
  TenantTimelineDocument,
  type TenantTimelineQuery,
  type TimelineRowFragment,
} from '../generated/operations.ts';
import { ActionButton } from '../ui/button.tsx';
import { sentenceCase } from '../ui/format.ts';
import { FromHistory } from '../ui/from-history.tsx';
import { Card } from '../ui/layout.tsx';
import { type Tone, tones } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';

type Page = NonNullable<NonNullable<TenantTimelineQuery['namespace']>['timeline']>;

export function Timeline({ tenant }: { tenant: TenantDetailFragment }) {
  const { name, phase, suspended } = tenant;
  // Polling shows the changes of quota, and the return of the history store.
  const newest = useQuery(
    TenantTimelineDocument,
    { name },
    { pollMs: 5000, refreshOn: `${phase} ${suspended}` },
  );
  return (
    <FromHistory title="Timeline" from={newest}>
      {({ namespace }) => (
        <Card title="Timeline">
          {namespace?.timeline?.edges.length ? (
            <Entries name={name} newest={namespace.timeline} />
          ) : (
            <p className="padded muted">Nothing has been recorded.</p>
          )}
        </Card>
      )}
    </FromHistory>
  );
}

function Entries({ name, newest }: { name: string; newest: Page }) {
  // All that was on show when older entries were last loaded, with those.
  const [loaded, setLoaded] = useState<Page>();
  const { edges, pageInfo } = joined(newest, loaded);

  async function loadOlder(): Promise<void> {
    const { namespace } = await request(TenantTimelineDocument, { name, after: edges.at(-1)?.cursor });
    const older = namespace?.timeline;
    if (older) setLoaded({ ...older, edges: [...edges, ...older.edges] });
  }

  return (
    <>
      <ol className="timeline">
        {edges.map(({ cursor, node }) => (
          <Entry key={cursor} entry={node} />
        ))}
      </ol>
      {pageInfo.hasNextPage && (
        <div className="padded stack">
          <ActionButton action={loadOlder}>Show older entries</ActionButton>
        </div>
      )}
    </>
  );
}

/** If the newest page no longer reaches what was loaded, that is dropped, so that the list has no gap. */
function joined(newest: Page, loaded: Page | undefined): Page {
  const end = newest.edges.at(-1)?.cursor;
  const overlap = loaded?.edges.findIndex(({ cursor }) => cursor === end) ?? -1;
  if (!loaded || overlap < 0) return newest;
  return { ...loaded, edges: [...newest.edges, ...loaded.edges.slice(overlap + 1)] };
}

const kindTones: Partial<Record<TimelineRowFragment['kind'], Tone>> = {
  SUSPENDED: 'warning',
  RESUMED: 'good',
};

function Entry({ entry: { kind, at, by, to, reason, quota } }: { entry: TimelineRowFragment }) {
  return (
    <li>
      <span className={`dot tone-${to ? tones[to] : (kindTones[kind] ?? 'neutral')}`} />
      <strong>{sentenceCase(to ?? kind.replace('_', ' '))}</strong>
      <RelativeTime at={at} />
      {reason && <p>{reason}</p>}
      {quota.map((change) => (
        <p key={change.name}>
          {change.name}: {change.from ?? 'none'} to {change.to ?? 'none'}
        </p>
      ))}
      {by && <p>By {by}</p>}
    </li>
  );
}
