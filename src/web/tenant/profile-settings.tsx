import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { Form, SaveRow } from '../forms/form.tsx';
import { changedEntries } from '../forms/merge.ts';
import { ifChanged, useForm } from '../forms/use-form.ts';
import {
  TenantProfileDocument,
  type TenantProfileQuery,
  UpdateTenantDocument,
} from '../generated/operations.ts';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { MetadataField, metadataText, ProfileFields, parseMetadata } from './profile-fields.tsx';
import { useTenant } from './tenant-scope.tsx';

export function ProfileSettings() {
  const { name, displayName, plan, labels, metadata } = useTenant();
  // A query, which a form can read again before it saves. The tenant's events are its cue.
  const profile = useQuery(
    TenantProfileDocument,
    { name },
    { refreshOn: JSON.stringify([displayName, plan, labels, metadata]) },
  );
  return (
    <Card title="Profile">
      <Loaded from={profile}>{({ namespace }) => namespace && <ProfileForm profile={namespace} />}</Loaded>
    </Card>
  );
}

function ProfileForm({ profile }: { profile: NonNullable<TenantProfileQuery['namespace']> }) {
  const { name, tenancy } = useTenant();
  const form = useForm({
    displayName: profile.displayName ?? '',
    plan: profile.overrides?.plan ?? '',
    labels: profile.labels,
    metadata: metadataText(profile.metadata),
  });
  return (
    <Form
      title={`Save the profile of ${name}`}
      className="form padded"
      form={form}
      editing
      onSubmit={({ changes, stored }) => {
        const labels = ifChanged(changes.labels, (edited) => changedEntries(stored.labels, edited));
        return mutate(UpdateTenantDocument, {
          name,
          expectedTenancy: tenancy,
          displayName: changes.displayName,
          plan: changes.plan,
          labels: labels?.set,
          removeLabels: labels?.removed,
          metadata: ifChanged(changes.metadata, parseMetadata),
        });
      }}
    >
      <ProfileFields form={form} />
      <MetadataField form={form} />
      <SaveRow />
    </Form>
  );
}
