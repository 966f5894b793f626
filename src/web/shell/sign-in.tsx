import { useEffect } from 'react';
import { signIn } from '../data/credential.ts';
import { request } from '../data/requests.ts';
import { ViewerDocument } from '../generated/operations.ts';
import { Choice, Form, FormError, type FormValues, Submit, TextField } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';

async function tryToken(values: FormValues): Promise<void> {
  const token = values.text('token').trim();
  await request(ViewerDocument, {}, token);
  signIn(token, { remember: values.text('remember') !== '' });
}

export function SignIn({ refusal }: { refusal: string | undefined }) {
  useEffect(() => {
    document.title = 'Sign in · Tenantry';
  }, []);
  return (
    <main className="sign-in">
      <span className="logo" />
      <h1>Sign in to Tenantry</h1>
      {refusal && <Notice tone="warning">You were signed out. {refusal}</Notice>}
      <Form className="card form padded" onSubmit={tryToken}>
        <TextField label="Token" name="token" type="password" placeholder="tnt_…" required autoFocus />
        <Choice label="Stay signed in on this device" name="remember" />
        <FormError />
        <Submit>Sign in</Submit>
      </Form>
      <p className="muted">
        Admins can open the link that the server prints as it starts. Tenants get a token from their admin.
      </p>
    </main>
  );
}
