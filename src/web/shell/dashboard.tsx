import { useState } from 'react';
import { credential, signOut } from '../data/credential.ts';
import { SocketProvider } from '../data/socket.tsx';
import { useStore } from '../data/store.ts';
import { useQuery } from '../data/use-query.ts';
import { ViewerContext } from '../data/viewer.ts';
import { ViewerDocument } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Frame } from './frame.tsx';
import { SignIn } from './sign-in.tsx';
import { signInLink } from './sign-in-link.ts';

/** Also notices a token that has ended while no subscription was open. */
const viewerPollMs = 30_000;

export function Dashboard() {
  const { token, refusal } = useStore(credential);
  const { checking } = useStore(signInLink);
  // A page that was opened by a link waits for the verdict on it. One that is open already stays meanwhile.
  const [started, setStarted] = useState(false);
  if (!started && !checking) setStarted(true);
  if (checking && !(started && token)) return <Starting />;
  if (!token) return <SignIn refusal={refusal} />;
  // The key discards all that another token has loaded.
  return (
    <SocketProvider key={token} token={token}>
      <SignedIn />
    </SocketProvider>
  );
}

function SignedIn() {
  const { data, error, refresh } = useQuery(ViewerDocument, {}, { pollMs: viewerPollMs });
  if (!data) return <Starting error={error} retry={refresh} />;
  return (
    <ViewerContext value={data.viewer}>
      <Frame />
    </ViewerContext>
  );
}

function Starting({ error, retry }: { error?: Error; retry?(): void }) {
  return (
    <main className="sign-in">
      <h1 className="visually-hidden">Tenantry</h1>
      <Placeholder error={error} />
      {error && (
        <div className="row">
          <Button onClick={retry}>Try again</Button>
          <Button onClick={signOut}>Sign out</Button>
        </div>
      )}
    </main>
  );
}
