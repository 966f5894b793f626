import { Facts } from '../ui/facts.tsx';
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
      <div className="padded about">
        <Facts
          of={{
            Plan: plan,
            Labels: labels.length > 0 && (
              <span className="row">
                {labels.map(({ key, value }) => (
                  <Badge key={key}>{value ? `${key}=${value}` : key}</Badge>
                ))}
              </span>
            ),
            Metadata: metadata != null && <pre className="mono">{metadataText(metadata)}</pre>,
          }}
        />
      </div>
    </Card>
  );
}
