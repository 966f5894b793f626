import { useState } from 'react';
import { mutate } from '../data/requests.ts';
import { tenantStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { type LabelInput, OnboardTenantDocument } from '../generated/operations.ts';
import { PartsProgress } from '../tenant/parts-progress.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { Choice, type FormValues, TextField } from '../ui/form.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { TenantBadges } from '../ui/status.tsx';

export function OnboardDialog({ onClose }: { onClose(): void }) {
  const [onboarded, setOnboarded] = useState<string>();

  async function onboard(values: FormValues): Promise<void> {
    const name = values.text('name').trim();
    const limit = values.text('quota');
    const quota = limit ? [{ resource: 'count/functions.fission.io', limit }] : undefined;
    const expect = values.text('existing') ? 'EXISTING' : 'NEW';
    await mutate(OnboardTenantDocument, { name, quota, labels: parseLabels(values.text('labels')), expect });
    setOnboarded(name);
  }

  if (onboarded) return <ProgressDialog name={onboarded} onClose={onClose} />;
  return (
    <FormDialog title="Onboard a tenant" submit="Onboard" onSubmit={onboard} onClose={onClose}>
      <TextField
        label="Name"
        name="name"
        placeholder="acme"
        required
        hint="Lower-case letters, digits and hyphens. It names the namespace and begins each route."
      />
      <TextField
        label="Function limit"
        name="quota"
        type="number"
        min={0}
        hint="Optional. The server's default applies without it."
      />
      <TextField label="Labels" name="labels" placeholder="team=payments, tier=gold" hint="Optional." />
      <Choice
        label="The name exists already"
        name="existing"
        hint="Adopt that namespace, or bring back that retired tenant, with all its data and tokens."
      />
    </FormDialog>
  );
}

function parseLabels(text: string): LabelInput[] {
  return text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((pair) => {
      const [key = '', ...value] = pair.split('=');
      return { key, value: value.join('=') };
    });
}

function ProgressDialog({ name, onClose }: { name: string; onClose(): void }) {
  const { data, error } = useLiveList(tenantStream, { name });
  const tenant = data?.[0];
  return (
    <Dialog title={`Onboarding ${name}`} onClose={onClose}>
      <div className="form">
        <p className="row muted" role="status">
          {tenant && <TenantBadges tenant={tenant} />}
          {tenant?.phase === 'ACTIVE'
            ? 'It is ready for its first function.'
            : 'This goes on if you close the dialog.'}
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
