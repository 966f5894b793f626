import { credential, signOut } from '../data/credential.ts';
import { SocketProvider } from '../data/socket.tsx';
import { useStore } from '../data/store.ts';
import { useQuery } from '../data/use-query.ts';
import { ViewerContext } from '../data/viewer.ts';
import { ViewerDocument } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { Notice, Placeholder } from '../ui/notice.tsx';
import { Frame } from './frame.tsx';
import { SignIn } from './sign-in.tsx';

/** Also notices a token that has ended while no subscription was open. */
const viewerPollMs = 30_000;

export function Dashboard() {
  const { token, refusal } = useStore(credential);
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
  if (!data) {
    return (
      <main className="sign-in">
        <Placeholder error={error} />
        {error && (
          <div className="row">
            <Button onClick={refresh}>Try again</Button>
            <Button onClick={() => signOut()}>Sign out</Button>
          </div>
        )}
      </main>
    );
  }
  if (data.viewer.scope === 'CALL') {
    return (
      <main className="sign-in">
        <Notice tone="warning">This token can only call functions, so there is nothing to show.</Notice>
        <Button onClick={() => signOut()}>Sign out</Button>
      </main>
    );
  }
  return (
    <ViewerContext value={data.viewer}>
      <Frame />
    </ViewerContext>
  );
}
