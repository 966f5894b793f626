import { Refusal } from '../data/errors.ts';
import { mutate, request } from '../data/requests.ts';
import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { Select, TextField } from '../forms/controls.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { useForm } from '../forms/use-form.ts';
import {
  AddDomainDocument,
  type DomainEntryFragment,
  DomainHolderDocument,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';

/** Adds a domain, or changes what `domain` serves. */
export function DomainDialog({ domain, onClose }: { domain?: DomainEntryFragment; onClose(): void }) {
  const { name: namespace } = useTenant();
  const functions = useLiveList(functionStream, { namespace }).data ?? [];
  const form = useForm({ host: domain?.host ?? '', functionName: domain?.functionName ?? '' });
  return (
    <FormDialog
      title={domain ? `Edit ${domain.host}` : 'Add a domain'}
      submit={domain ? 'Save' : 'Add'}
      form={form}
      editing={domain !== undefined}
      onSubmit={async ({ values, prepare }) => {
        const host = values.host.trim();
        if (!domain) await prepare(() => requireNew(namespace, host));
        return mutate(AddDomainDocument, { namespace, host, functionName: values.functionName || null });
      }}
      onClose={onClose}
    >
      {!domain && (
        <TextField
          label="Host name"
          field={form.field('host')}
          placeholder="shop.example.com"
          required
          hint="Make sure that your customer controls this name. Tenantry does not check."
        />
      )}
      <Select
        label="Serves"
        field={form.field('functionName')}
        options={[
          { value: '', label: 'All public routes' },
          ...functions.map(({ name }) => ({ value: name, label: `The function ${name}` })),
        ]}
        hint="A private route is never served at a domain."
      />
    </FormDialog>
  );
}

/** Adding a name that the tenant has would change what is served there. The server knows all its spellings. */
async function requireNew(namespace: string, host: string): Promise<void> {
  // The mutation has the better words for a name that is not valid.
  const found = await request(DomainHolderDocument, { host }).catch(() => undefined);
  if (found?.domain?.namespace?.name !== namespace) return;
  const message = `This tenant has ${found.domain.host} already. Edit it to change what it serves.`;
  throw new Refusal([{ code: 'ALREADY_EXISTS', field: ['host'], message }]);
}
