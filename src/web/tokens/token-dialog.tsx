import { useViewer } from '../data/viewer.ts';
import { Radios, Select, TextField } from '../forms/controls.tsx';
import { type NewSecret, SecretDialog } from '../forms/secret-dialog.tsx';
import { useForm } from '../forms/use-form.ts';
import type { CreateTenantTokenInput, TokenScope } from '../generated/operations.ts';
import { formatMoment, sentenceCase } from '../ui/format.ts';

export interface TokenMaker {
  /** Those on offer, each with what it allows. */
  scopes: Partial<Record<TokenScope, string>>;
  /** Resolves to the new token's text. */
  create(input: Omit<CreateTenantTokenInput, 'namespace'>): Promise<string | undefined>;
}

const lifetimesInDays = [1, 7, 30, 90, 365];
const inDays = (days: number): Date => new Date(Date.now() + days * 86_400_000);

export function TokenDialog({ scopes, create, onClose }: TokenMaker & { onClose(): void }) {
  const viewer = useViewer();
  // A token cannot create one that outlasts it. A login can.
  const latest = viewer.tokenId && viewer.expiresAt;
  const form = useForm({
    name: '',
    scope: 'MANAGE' as TokenScope,
    functionNames: '',
    lifetime: '',
    expiresAt: '',
  });
  const { scope, lifetime } = form.values;
  const chosenTime = lifetime === 'chosen';

  async function submit({ values }: Pick<typeof form, 'values'>): Promise<NewSecret> {
    const name = values.name.trim();
    const listed = scope === 'CALL' ? values.functionNames.trim() : '';
    const expiry = chosenTime ? new Date(values.expiresAt) : lifetime ? inDays(Number(lifetime)) : undefined;
    const functionNames = listed ? listed.split(/[,\s]+/).filter(Boolean) : undefined;
    return {
      owner: name,
      secret: await create({ name, scope, functionNames, expiresAt: expiry?.toISOString() }),
    };
  }

  return (
    <SecretDialog
      title="New token"
      submit="Create"
      noun="token"
      advice="The server keeps only its hash."
      form={form}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField label="Name" field={form.field('name')} placeholder="ci" required />
      <Radios
        label="Scope"
        field={form.field('scope')}
        options={Object.entries(scopes).map(([value, hint]) => ({
          value: value as TokenScope,
          label: sentenceCase(value),
          hint,
        }))}
      />
      {scope === 'CALL' && (
        <TextField
          label="Only these functions"
          field={form.field('functionNames')}
          placeholder="orders, quote"
          hint="With commas between them. Empty for all of the tenant's functions."
        />
      )}
      <Select
        label="Expires"
        field={form.field('lifetime')}
        apiNames={chosenTime ? [] : ['expiresAt']}
        hint={latest && `It cannot outlast your own token, which expires on ${formatMoment(latest)}.`}
        options={[
          { value: '', label: latest ? 'With your own token' : 'Never' },
          ...lifetimesInDays
            .filter((days) => !latest || inDays(days) < new Date(latest))
            .map((days) => ({ value: String(days), label: days === 1 ? 'In a day' : `In ${days} days` })),
          { value: 'chosen', label: 'At a time that I choose' },
        ]}
      />
      {chosenTime && (
        <TextField
          label="Time, in your time zone"
          field={form.field('expiresAt')}
          type="datetime-local"
          max="9999-12-31T00:00"
          required
        />
      )}
    </SecretDialog>
  );
}
