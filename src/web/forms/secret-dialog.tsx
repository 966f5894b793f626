import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button, CopyButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { FormDialog } from './form-dialog.tsx';

export interface NewSecret {
  /** The name of the token or webhook that it belongs to. */
  readonly owner: string;
  readonly secret: string | null | undefined;
}

interface SecretDialogProps<Values> extends ComponentProps<typeof FormDialog<Values, NewSecret>> {
  /** Such as `token`. */
  noun: string;
  /** What to do with it. */
  advice: ReactNode;
}

/** A form whose answer is a secret that the server gives only once. A user who has left is still shown it. */
export function SecretDialog<Values>({ noun, advice, ...props }: SecretDialogProps<Values>) {
  const [created, setCreated] = useState<NewSecret>();
  const shown = ({ owner, secret }: NewSecret) => (
    <div className="form">
      <p>
        The new {noun} for <strong>{owner}</strong> cannot be shown again. {advice}
      </p>
      <div className="new-secret">
        <code>{secret}</code>
        <CopyButton text={secret ?? ''} label={`Copy the ${noun}`} />
      </div>
    </div>
  );

  if (!created) return <FormDialog {...props} staysOpen onDone={setCreated} showLate={shown} />;
  return (
    <Dialog title={`Copy the ${noun} now`} onClose={props.onClose}>
      <div className="form">
        {shown(created)}
        <footer>
          <Button variant="primary" onClick={props.onClose}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
