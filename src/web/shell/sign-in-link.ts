import { credential, signIn } from '../data/credential.ts';
import { asError, RequestError } from '../data/errors.ts';
import { request } from '../data/requests.ts';
import { Store } from '../data/store.ts';
import { ViewerDocument } from '../generated/operations.ts';

interface SignInLink {
  readonly checking?: boolean;
  readonly problem?: string;
  /** Set if the server gave no verdict. The link is gone from the address, so a reload would not do. */
  retry?(): void;
}

/** What has come of the latest `#token=` link. */
export const signInLink = new Store<SignInLink>({});

// What is said of a link is about the session that it left in place.
credential.subscribe(() => signInLink.get().problem && signInLink.set({}));

/** Throws unless the server accepts the token, and it is of use here. */
export async function identityOf(token: string): Promise<string> {
  const { viewer } = await request(ViewerDocument, {}, token);
  if (viewer.scope !== 'CALL') return viewer.identity;
  const message = 'This token can only call functions, so there is nothing to show.';
  throw new RequestError([{ message, extensions: { code: 'FORBIDDEN' } }]);
}

/** Takes a link's token out of the address bar and the tab's history, and signs in with it if it is good. */
export function acceptSignInLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(history.state, '', location.pathname + location.search);
  void tryLink(token);
}

async function tryLink(token: string): Promise<void> {
  const attempt = { checking: true };
  signInLink.set(attempt);
  try {
    const identity = await identityOf(token);
    if (signInLink.get() !== attempt) return;
    signIn(token, identity);
    signInLink.set({});
  } catch (thrown) {
    if (signInLink.get() !== attempt) return;
    const refused =
      thrown instanceof RequestError && (thrown.code === 'UNAUTHENTICATED' || thrown.code === 'FORBIDDEN');
    signInLink.set({
      problem: `That sign-in link did not work. ${asError(thrown).message}`,
      retry: refused ? undefined : () => void tryLink(token),
    });
  }
}
