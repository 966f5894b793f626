import { Card } from '../ui/layout.tsx';
import { Badge } from '../ui/status.tsx';
import { metadataText } from './profile-fields.tsx';
import { useTenant } from './tenant-scope.tsx';

/** Shown only for a tenant that has a plan, labels or metadata. */
export function About() {
  const { plan, labels, metadata } = useTenant();
  if (!plan && labels.length === 0 && !metadata) return null;
  return (
    <Card title="About">
      <dl className="about">
        {plan && (
          <>
            <dt>Plan</dt>
            <dd>{plan}</dd>
          </>
        )}
        {labels.length > 0 && (
          <>
            <dt>Labels</dt>
            <dd className="row">
              {labels.map(({ key, value }) => (
                <Badge key={key}>{value ? `${key}=${value}` : key}</Badge>
              ))}
            </dd>
          </>
        )}
        {metadata != null && (
          <>
            <dt>Metadata, which only admins see</dt>
            <dd>
              <pre className="mono">{metadataText(metadata)}</pre>
            </dd>
          </>
        )}
      </dl>
    </Card>
  );
}
