import { useState } from 'react';
import { mutate } from '../data/requests.ts';
import { CreateTokenDocument, type TokenScope } from '../generated/operations.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { Choice, type FormValues, Select, TextField } from '../ui/form.tsx';
import { sentenceCase } from '../ui/format.ts';

const scopes: ReadonlyArray<[TokenScope, string]> = [
  ['CALL', 'Calls private functions, and sees nothing.'],
  ['READ', 'Sees code, logs and figures, but no secret.'],
  ['INVOKE', 'Both calls and reads.'],
  ['MANAGE', 'Also deploys, changes and deletes.'],
];
const lifetimesInDays = [7, 30, 90, 365];
const dayMs = 86_400_000;

interface TokenDialogProps {
  namespace: string;
  onCreated(): Promise<void>;
  onClose(): void;
}

export function TokenDialog({ namespace, onCreated, onClose }: TokenDialogProps) {
  const [scope, setScope] = useState<TokenScope>('MANAGE');
  const [secret, setSecret] = useState<string>();

  async function create({ text }: FormValues): Promise<void> {
    const days = Number(text('expiresAt'));
    const expiresAt = days > 0 ? new Date(Date.now() + days * dayMs).toISOString() : undefined;
    const functionNames = text('functionNames').trim();
    const answer = await mutate(CreateTokenDocument, {
      namespace,
      name: text('name').trim(),
      scope,
      functionNames: functionNames ? functionNames.split(/[,\s]+/).filter(Boolean) : undefined,
      expiresAt,
    });
    setSecret(answer.createTenantToken.created?.secret);
    await onCreated();
  }

  if (secret) {
    return (
      <Dialog title="Copy the token now" onClose={onClose}>
        <div className="form">
          <p className="muted">The server keeps only its hash, so it cannot be shown again.</p>
          <div className="new-token">
            <code>{secret}</code>
            <CopyButton text={secret} label="Copy the token" />
          </div>
          <footer>
            <Button variant="primary" onClick={onClose}>
              Done
            </Button>
          </footer>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog title="New token" submit="Create" onSubmit={create} onClose={onClose}>
      <TextField label="Name" name="name" placeholder="ci" required />
      <fieldset className="form" aria-label="Scope">
        {scopes.map(([one, hint]) => (
          <Choice
            key={one}
            type="radio"
            name="scope"
            label={sentenceCase(one)}
            hint={hint}
            checked={one === scope}
            onChange={() => setScope(one)}
          />
        ))}
      </fieldset>
      {scope === 'CALL' && (
        <TextField
          label="Only these functions"
          name="functionNames"
          placeholder="orders, quote"
          hint="With commas between them. Empty for all of the tenant's functions."
        />
      )}
      <Select label="Expires" name="expiresAt">
        <option value="">As late as allowed</option>
        {lifetimesInDays.map((days) => (
          <option key={days} value={days}>
            In {days} days
          </option>
        ))}
      </Select>
    </FormDialog>
  );
}
