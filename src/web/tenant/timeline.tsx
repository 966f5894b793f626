import type { TenantDetailFragment } from '../generated/operations.ts';
import { sentenceCase } from '../ui/format.ts';
import { Card } from '../ui/layout.tsx';
import { tones } from '../ui/status.tsx';
import { RelativeTime } from '../ui/time.tsx';

export function Timeline({ transitions }: Pick<TenantDetailFragment, 'transitions'>) {
  return (
    <Card title="Timeline">
      {transitions.length === 0 ? (
        <p className="padded muted">Its phase has not changed since the server started.</p>
      ) : (
        <ol className="timeline">
          {transitions.toReversed().map(({ at, to, reason }) => (
            <li key={`${at} ${to}`}>
              <span className={`dot tone-${tones[to]}`} />
              <strong>{sentenceCase(to)}</strong>
              <RelativeTime at={at} />
              <p>{reason}</p>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
