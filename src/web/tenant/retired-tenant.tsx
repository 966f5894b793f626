import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { OnboardTenantDocument } from '../generated/operations.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { Card } from '../ui/layout.tsx';
import { Empty } from '../ui/notice.tsx';
import { About } from './about.tsx';
import { PartsProgress } from './parts-progress.tsx';
import { RetireDialog } from './retire-dialog.tsx';
import { howLongKept } from './standing.ts';
import { useTenant } from './tenant-scope.tsx';
import { Timeline } from './timeline.tsx';

export function RetiredTenant() {
  const tenant = useTenant();
  const ongoing = tenant.phase === 'DEREGISTERING';
  return (
    <div className="columns">
      <div className="stack">
        <div className="card">{tenant.purged ? <Purged ongoing={ongoing} /> : <Kept />}</div>
        {ongoing && (
          <Card title="Parts">
            <PartsProgress tenant={tenant} />
          </Card>
        )}
      </div>
      <div className="stack">
        {!tenant.purged && <About />}
        <Timeline />
      </div>
    </div>
  );
}

function Purged({ ongoing }: { ongoing: boolean }) {
  return (
    <Empty icon="close" title={ongoing ? 'This tenant is being purged' : 'This tenant was purged'}>
      Its functions, secrets and tokens {ongoing ? 'are being deleted' : 'are gone'}, and it cannot be brought
      back.
    </Empty>
  );
}

function Kept() {
  const tenant = useTenant();
  const { name, tenancy, suspended } = tenant;
  const actions = useViewer().mayAdminister && (
    <div className="row retired-actions">
      <ConfirmButton
        verb="Bring back"
        subject={name}
        variant="primary"
        action={() => mutate(OnboardTenantDocument, { name, expect: 'RETIRED', expectedTenancy: tenancy })}
      >
        It returns with its functions, secrets and tokens, but without its domains. It will not be purged.
        {suspended && ' It stays suspended until you resume it.'}
      </ConfirmButton>
      <DialogButton dialog={(close) => <RetireDialog onClose={close} />}>
        {tenant.purgeAt ? 'Change the purge date' : 'Set a purge date'}
      </DialogButton>
      <DialogButton variant="danger" dialog={(close) => <RetireDialog initial="now" onClose={close} />}>
        Purge now
      </DialogButton>
    </div>
  );
  return (
    <Empty icon="clock" title="This tenant is retired" action={actions}>
      It is no longer served. Its data is kept {howLongKept(tenant)}.
    </Empty>
  );
}
