import { mutate } from '../data/requests.ts';
import {
  ResumeTenantDocument,
  ResyncTenantDocument,
  SuspendTenantDocument,
  type TenantDetailFragment,
} from '../generated/operations.ts';
import { ActionButton } from '../ui/button.tsx';
import { ConfirmButton, DialogButton } from '../ui/dialog.tsx';
import { Card, SettingRow } from '../ui/layout.tsx';
import { RetireDialog } from './retire-dialog.tsx';

const suspension = 'Its instances stop and its calls get 503. Its data stays.';

export function TenantSettings({ tenant: { name, suspended } }: { tenant: TenantDetailFragment }) {
  return (
    <Card title="Lifecycle">
      <SettingRow
        title="Resync"
        control={<ActionButton action={() => mutate(ResyncTenantDocument, { name })}>Resync</ActionButton>}
      >
        Every part checks its work now, and repairs what has drifted.
      </SettingRow>
      {suspended ? (
        <SettingRow
          title="Resume"
          control={<ActionButton action={() => mutate(ResumeTenantDocument, { name })}>Resume</ActionButton>}
        >
          Its functions take calls again.
        </SettingRow>
      ) : (
        <SettingRow
          title="Suspend"
          control={
            <ConfirmButton
              verb="Suspend"
              subject={name}
              action={() => mutate(SuspendTenantDocument, { name })}
            >
              {suspension}
            </ConfirmButton>
          }
        >
          {suspension}
        </SettingRow>
      )}
      <SettingRow
        title="Retire"
        control={
          <DialogButton variant="danger" dialog={(close) => <RetireDialog name={name} onClose={close} />}>
            Retire
          </DialogButton>
        }
      >
        It is no longer served. You choose whether its data is kept.
      </SettingRow>
    </Card>
  );
}
