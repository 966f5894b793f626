import { useState } from 'react';
import { Refusal } from '../data/errors.ts';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { Checkbox, MoreFields, TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { ifChanged, useForm } from '../forms/use-form.ts';
import { NameHolderDocument, type NameHolderQuery, OnboardTenantDocument } from '../generated/operations.ts';
import { TermFields } from '../limits/term-fields.tsx';
import { termsInput, termValues } from '../limits/terms.ts';
import { blankProfile, MetadataField, ProfileFields, parseMetadata } from '../tenant/profile-fields.tsx';
import { howLongKept, isRetired } from '../tenant/standing.ts';
import { Link, paths } from '../ui/navigation.tsx';
import { Notice } from '../ui/notice.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { type Onboarded, OnboardingProgress } from './onboarding-progress.tsx';

type Holder = NonNullable<NameHolderQuery['namespace']>;

/** What the user may take over, if the name is not free. */
const takeOvers = {
  RETIRED: {
    submit: 'Bring back',
    label: 'Bring it back',
    hint: 'Only for the same customer: its functions, secrets and tokens work again. It keeps its settings, except those that you fill in below.',
  },
  NAMESPACE: {
    submit: 'Adopt',
    label: 'Adopt this namespace',
    hint: 'It becomes a tenant, whose functions can use the secrets that it holds.',
  },
};

export function OnboardDialog({ onClose }: { onClose(): void }) {
  const [onboarded, setOnboarded] = useState<Onboarded>();
  const form = useForm({ name: '', ...blankProfile, issuer: '', subject: '', ...termValues() });
  const name = form.values.name.trim();
  const { holder, known } = useNameHolder(name);

  // A namespace that is no tenant shows itself only by refusing its name.
  const [refusedName, setRefusedName] = useState<string>();
  const adoptable = known && !holder && refusedName === name;
  const offer =
    holder && isRetired(holder) && !holder.purged ? 'RETIRED' : adoptable ? 'NAMESPACE' : undefined;
  // Consent is to one tenant or namespace, and lapses when the name stands for another.
  const offered = `${offer} ${name} ${holder?.tenancy}`;
  const [agreedTo, setAgreedTo] = useState<string>();
  const takeOver = agreedTo === offered ? offer : undefined;

  async function onboard(): Promise<Onboarded> {
    const { changes, values } = form;
    const { issuer, subject } = values;
    const { onboardTenant } = await mutate(OnboardTenantDocument, {
      name,
      expect: takeOver ?? 'NEW',
      expectedTenancy: takeOver && holder?.tenancy,
      displayName: changes.displayName,
      plan: changes.plan,
      labels: changes.labels,
      metadata: ifChanged(changes.metadata, parseMetadata),
      owner: subject ? { issuer, subject } : undefined,
      ...termsInput(changes),
    }).catch((error: unknown) => {
      if (error instanceof Refusal && error.problems.some(({ code }) => code === 'ALREADY_EXISTS'))
        setRefusedName(name);
      throw error;
    });
    return { name, tenancy: onboardTenant.namespace?.tenancy, outcome: onboardTenant.outcome };
  }

  if (onboarded) return <OnboardingProgress {...onboarded} onClose={onClose} />;
  const hasOwner = Boolean(form.values.issuer || form.values.subject);
  return (
    <FormDialog
      title="Onboard a tenant"
      submit={takeOver ? takeOvers[takeOver].submit : 'Onboard'}
      submitProps={{ disabled: holder !== undefined && !takeOver }}
      form={form}
      onSubmit={onboard}
      onDone={setOnboarded}
      staysOpen
      onClose={onClose}
    >
      <TextField
        label="Name"
        field={form.field('name')}
        apiNames={['expectedTenancy']}
        placeholder="acme"
        required
        hint="Lower-case letters, digits and hyphens. It names the namespace and begins each route."
      />
      {holder && <NameInUse holder={holder} />}
      {offer && (
        <Checkbox
          label={takeOvers[offer].label}
          hint={takeOvers[offer].hint}
          field={{
            name: 'takeOver',
            value: Boolean(takeOver),
            onChange: (agreed) => setAgreedTo(agreed ? offered : undefined),
          }}
        />
      )}
      <ProfileFields form={form} reviving={offer === 'RETIRED'} />
      <MoreFields label="Limits, metadata and owner">
        <TermFields form={form} />
        <MetadataField form={form} />
        <TextField
          label="Owner’s login"
          field={form.field('subject')}
          required={hasOwner}
          hint="The subject of a login that cannot onboard itself. Its tenant must have the name that the server derives from it."
        />
        <TextField
          label="Issuer of that login"
          field={form.field('issuer')}
          apiNames={['owner']}
          required={hasOwner}
        />
      </MoreFields>
    </FormDialog>
  );
}

/** The tenant that has the name. One whose purge is over does not count. */
function useNameHolder(name: string): { holder?: Holder; known: boolean } {
  const asked = useDebounced(name);
  const { data } = useQuery(NameHolderDocument, { name: asked }, { enabled: asked !== '' });
  if (!data || asked !== name) return { known: false };
  const gone = data.namespace?.purged && data.namespace.phase === 'REMOVED';
  return { known: true, holder: gone ? undefined : (data.namespace ?? undefined) };
}

function NameInUse({ holder }: { holder: Holder }) {
  const { name, displayName } = holder;
  return (
    <Notice tone="warning">
      {name}
      {displayName && ` (${displayName})`} {whatItIs(holder)}
      <div className="row notice-actions">
        <Link className="button" to={paths.tenant(name)}>
          Open it
        </Link>
        {!isRetired(holder) && holder.tenancy && (
          <Link className="button" to={`${paths.tenant(name)}/settings`}>
            Change its settings
          </Link>
        )}
      </div>
    </Notice>
  );
}

function whatItIs(holder: Holder): string {
  if (holder.purged) return 'is being purged. Wait until that is over, or choose another name.';
  if (!holder.tenancy && !isRetired(holder))
    return 'is named in the server’s settings, but has no namespace yet. Open it to create that.';
  const what = isRetired(holder)
    ? `a retired tenant, whose data is kept ${howLongKept(holder)}`
    : `a ${holder.suspended ? 'suspended' : 'live'} tenant`;
  return `is ${what}. For a new tenant, choose another name.`;
}
