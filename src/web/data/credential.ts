/**
 * Who is signed in. Each tab keeps its own session, and a new tab starts with the remembered one.
 *
 * The sessions of one identity share a random mark, which is kept where every tab can read it. Signing out
 * deletes the mark, and so ends them all, even in a tab that is asleep or at another site just then.
 */
import { Store } from './store.ts';

interface Session {
  readonly token: string;
  readonly mark: string;
}

interface Credential extends Partial<Session> {
  /** Why there is no token any more, if it was not ended in this tab. */
  readonly refusal?: string;
}

const sessionKey = 'tenantry.token';
const markPrefix = 'tenantry.mark.';

export const credential = new Store<Credential>({});

function keysOf(mark: string | undefined): string[] {
  return Object.keys(localStorage).filter(
    (key) => key.startsWith(markPrefix) && localStorage.getItem(key) === mark,
  );
}

export const isSignedOut = (mark: string | undefined): boolean => keysOf(mark).length === 0;

/** Deletes a session that has been signed out, or that an older version stored without a mark. */
function sessionIn(storage: Storage): Session | undefined {
  const stored = storage.getItem(sessionKey);
  const session: Session | undefined = stored?.startsWith('{"token"') ? JSON.parse(stored) : undefined;
  if (session && !isSignedOut(session.mark)) return session;
  storage.removeItem(sessionKey);
  return undefined;
}

function enter(session: Session): void {
  try {
    sessionStorage.setItem(sessionKey, JSON.stringify(session));
  } catch {
    // Drafts have filled the storage, and only signing in gets them back. A reload will ask again.
    sessionStorage.removeItem(sessionKey);
  }
  credential.set(session);
}

function leave(refusal?: string): void {
  sessionStorage.removeItem(sessionKey);
  credential.set({ refusal });
}

/** Takes up this tab's session or the remembered one, and from then on notices a sign-out in another tab. */
export function resumeSession(): void {
  const remembered = sessionIn(localStorage);
  const session = sessionIn(sessionStorage) ?? remembered;
  if (session) enter(session);

  const check = (): void => {
    const { mark } = credential.get();
    if (mark && isSignedOut(mark)) leave('You signed out in another tab.');
  };
  addEventListener('storage', check);
  addEventListener('pageshow', check);
}

/** For a token that the server has accepted. It lasts as long as the tab, unless it is to be remembered. */
export function signIn(token: string, identity: string, { remember = false } = {}): void {
  const mark =
    localStorage.getItem(markPrefix + identity) ?? crypto.getRandomValues(new Uint32Array(2)).join('-');
  localStorage.setItem(markPrefix + identity, mark);
  if (remember) localStorage.setItem(sessionKey, JSON.stringify({ token, mark }));
  enter({ token, mark });
}

/** Ends the sessions of this identity in every tab. */
export function signOut(): void {
  const { mark } = credential.get();
  if (sessionIn(localStorage)?.mark === mark) localStorage.removeItem(sessionKey);
  for (const key of keysOf(mark)) localStorage.removeItem(key);
  leave();
}

/** Forgets a token that the server has refused, and no other. The mark stays, and with it the drafts. */
export function endToken(token: string | undefined, reason: string): void {
  if (token === undefined) return;
  if (sessionIn(localStorage)?.token === token) localStorage.removeItem(sessionKey);
  if (credential.get().token === token) leave(`You were signed out. ${reason}`);
}
