import { tenantStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import type { OnboardingOutcome, TenantDetailFragment } from '../generated/operations.ts';
import { PartsProgress } from '../tenant/parts-progress.tsx';
import { isRetired } from '../tenant/standing.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { TenantBadges } from '../ui/status.tsx';

export interface Onboarded {
  readonly name: string;
  readonly tenancy: string | null | undefined;
  readonly outcome: OnboardingOutcome | null;
}

export function OnboardingProgress({ onClose, ...onboarded }: Onboarded & { onClose(): void }) {
  const { name } = onboarded;
  const { data, error } = useLiveList(tenantStream, { name });
  const tenant = data?.[0];
  return (
    <Dialog title={`Onboarding ${name}`} onClose={onClose}>
      <div className="form">
        <p className="row muted" role="status">
          {tenant && (
            <>
              <TenantBadges tenant={tenant} /> {resultOf(onboarded, tenant)}
            </>
          )}
        </p>
        <div className="card">
          {tenant ? <PartsProgress tenant={tenant} /> : <Placeholder error={error} />}
        </div>
        <footer>
          <Button onClick={onClose}>Close</Button>
          <Link className="button button-primary" to={paths.tenant(name)}>
            Open tenant
          </Link>
        </footer>
      </div>
    </Dialog>
  );
}

function resultOf({ tenancy, outcome }: Onboarded, tenant: TenantDetailFragment): string {
  if (tenant.tenancy !== tenancy) return 'Another tenant has taken this name since.';
  if (isRetired(tenant)) return 'It has been retired since.';
  if (tenant.phase === 'FAILED') return 'A part has failed. It is tried again, even if you close the dialog.';
  if (tenant.phase !== 'ACTIVE') return 'This goes on if you close the dialog.';
  const until = tenant.suspended ? ' It takes no calls until you resume it.' : '';
  if (outcome === 'REVIVED') return `It is back, with its functions, secrets and tokens.${until}`;
  if (outcome === 'ADOPTED') return `The namespace is a tenant now, with all that it held.${until}`;
  return until || 'It is ready for its first function.';
}
