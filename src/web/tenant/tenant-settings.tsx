import { mutate } from '../data/requests.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import { SubmitButton } from '../forms/submit-button.tsx';
import {
  ResumeTenantDocument,
  ResyncTenantDocument,
  SuspendTenantDocument,
} from '../generated/operations.ts';
import { DialogButton } from '../ui/dialog.tsx';
import { Card, SettingRow } from '../ui/layout.tsx';
import { ProfileSettings } from './profile-settings.tsx';
import { RetireDialog } from './retire-dialog.tsx';
import { useTenant } from './tenant-scope.tsx';

const suspension = 'Its instances stop and its calls get 503. Its data stays.';

export function TenantSettings() {
  const { name, tenancy, suspended, source, exists } = useTenant();
  const meant = { name, expectedTenancy: tenancy };
  const isStatic = source === 'ENV';
  return (
    <div className="halves">
      {exists && <ProfileSettings />}
      <Card title="Lifecycle">
        <SettingRow
          title="Resync"
          control={
            <SubmitButton title={`Resync ${name}`} action={() => mutate(ResyncTenantDocument, { name })}>
              Resync
            </SubmitButton>
          }
        >
          Every part checks its work now, and repairs what has drifted.
        </SettingRow>
        {suspended && (
          <SettingRow
            title="Resume"
            control={
              <SubmitButton title={`Resume ${name}`} action={() => mutate(ResumeTenantDocument, meant)}>
                Resume
              </SubmitButton>
            }
          >
            Its functions take calls again.
          </SettingRow>
        )}
        {!suspended && exists && (
          <SettingRow
            title="Suspend"
            control={
              <ConfirmButton
                verb="Suspend"
                subject={name}
                action={() => mutate(SuspendTenantDocument, meant)}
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
            !isStatic && (
              <DialogButton variant="danger" dialog={(close) => <RetireDialog onClose={close} />}>
                Retire
              </DialogButton>
            )
          }
        >
          {isStatic
            ? 'The server’s settings name this tenant. To retire it, take it out of them first.'
            : 'It is no longer served. You choose how long its data is kept.'}
        </SettingRow>
      </Card>
    </div>
  );
}
