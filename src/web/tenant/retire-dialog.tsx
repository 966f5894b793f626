import { useState } from 'react';
import { mutate } from '../data/requests.ts';
import { RetireTenantDocument } from '../generated/operations.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Choice, TextField } from '../ui/form.tsx';
import { navigate, paths } from '../ui/navigation.tsx';

interface RetireDialogProps {
  name: string;
  /** For a tenant that is retired already. */
  purgeOnly?: boolean;
  onClose(): void;
}

export function RetireDialog({ name, purgeOnly = false, onClose }: RetireDialogProps) {
  const [purge, setPurge] = useState(purgeOnly);
  const [typed, setTyped] = useState('');

  async function retire(): Promise<void> {
    await mutate(RetireTenantDocument, { name, mode: purge ? 'PURGE' : 'DETACH' });
    onClose();
    navigate(purge ? paths.home : paths.tenant(name));
  }

  return (
    <FormDialog
      title={`${purgeOnly ? 'Purge' : 'Retire'} ${name}?`}
      submit={purge ? 'Purge' : 'Retire'}
      submitProps={{ variant: 'danger', disabled: purge && typed !== name }}
      onSubmit={retire}
      onClose={onClose}
    >
      {!purgeOnly && (
        <>
          <Choice
            type="radio"
            name="mode"
            label="Keep its data"
            hint="Onboarding it again brings its functions back."
            checked={!purge}
            onChange={() => setPurge(false)}
          />
          <Choice
            type="radio"
            name="mode"
            label="Purge its data"
            hint="Its functions, secrets and schedules are deleted."
            checked={purge}
            onChange={() => setPurge(true)}
          />
        </>
      )}
      {purge && (
        <TextField
          label={`Type ${name} to confirm`}
          name="confirmation"
          hint="A purge cannot be undone."
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
    </FormDialog>
  );
}
