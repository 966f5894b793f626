import { useEffect } from 'react';
import { signIn } from '../data/credential.ts';
import { useStore } from '../data/store.ts';
import { Checkbox, TextField } from '../forms/controls.tsx';
import { Form, FormError, Submit } from '../forms/form.tsx';
import { useForm } from '../forms/use-form.ts';
import { undeployedCode } from '../function/undeployed-code.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { identityOf, signInLink } from './sign-in-link.ts';

export function SignIn({ refusal }: { refusal: string | undefined }) {
  const form = useForm({ token: '', remember: false });
  useEffect(() => {
    document.title = 'Sign in · Tenantry';
  }, []);
  return (
    <main className="sign-in">
      <span className="logo" />
      <h1>Sign in to Tenantry</h1>
      {refusal && <Notice tone="warning">{refusal}</Notice>}
      {undeployedCode().length > 0 && (
        <Notice tone="warning">
          This tab holds code that was not deployed. To get it back, sign in here with the same login, or with
          a token of the same name as before.
        </Notice>
      )}
      <LinkProblem />
      <Form
        title="Sign in"
        className="card form padded"
        form={form}
        onSubmit={async ({ values: { token, remember }, prepare }) => {
          const identity = await prepare(() => identityOf(token.trim()));
          signIn(token.trim(), identity, { remember });
        }}
      >
        <TextField
          label="Token"
          field={form.field('token')}
          type="password"
          placeholder="tnt_…"
          required
          autoFocus
        />
        <Checkbox label="Stay signed in on this device" field={form.field('remember')} />
        <FormError />
        <Submit>Sign in</Submit>
      </Form>
      <p className="muted">
        Admins can open the link that the server prints as it starts. Tenants get a token from their admin.
      </p>
    </main>
  );
}

/** `subject` is whoever is signed in regardless. */
export function LinkProblem({ subject }: { subject?: string }) {
  const { problem, retry } = useStore(signInLink);
  if (!problem) return null;
  return (
    <Notice tone="bad">
      <div className="row">
        {problem}
        {subject && ` You are still signed in as ${subject}.`}
        {retry && <Button onClick={retry}>Try again</Button>}
        {subject && <Button onClick={() => signInLink.set({})}>Dismiss</Button>}
      </div>
    </Notice>
  );
}
