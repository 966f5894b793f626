import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { OnboardTenantDocument, type TenantDetailFragment } from '../generated/operations.ts';
import { ActionButton } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Empty } from '../ui/notice.tsx';
import { RetireDialog } from './retire-dialog.tsx';
import { Timeline } from './timeline.tsx';

export function RetiredTenant({ tenant }: { tenant: TenantDetailFragment }) {
  const { name } = tenant;
  const actions = useViewer().mayAdminister && (
    <div className="row">
      <ActionButton action={() => mutate(OnboardTenantDocument, { name })}>Onboard again</ActionButton>
      <DialogButton
        variant="danger"
        dialog={(close) => <RetireDialog name={name} purgeOnly onClose={close} />}
      >
        Purge
      </DialogButton>
    </div>
  );
  return (
    <div className="columns">
      <div className="card">
        <Empty icon="grid" title="This tenant is no longer served" action={actions}>
          {fateOf(tenant)}
        </Empty>
      </div>
      <Timeline key={tenant.id} tenant={tenant} />
    </div>
  );
}

function fateOf({ purged, purgeAt }: TenantDetailFragment): string {
  if (purged) return 'Its data is purged, so onboarding it again makes an empty tenant.';
  const until = purgeAt ? `, until they are purged at ${new Date(purgeAt).toLocaleString()}` : '';
  return `Onboarding it again brings its functions back${until}.`;
}
