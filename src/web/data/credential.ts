import { Store } from './store.ts';

interface Credential {
  readonly token?: string;
  /** Why there is no token any more, if the server ended it. */
  readonly refusal?: string;
}

const key = 'tenantry.token';

export const credential = new Store<Credential>({
  token: sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? undefined,
});

/** The token lasts as long as the tab, unless it is to be remembered. */
export function signIn(token: string, { remember = false } = {}): void {
  (remember ? localStorage : sessionStorage).setItem(key, token);
  credential.set({ token });
}

export function signOut(refusal?: string): void {
  // Drafts outlast a token's end, but not the user's own signing out.
  if (refusal) sessionStorage.removeItem(key);
  else sessionStorage.clear();
  localStorage.removeItem(key);
  credential.set({ refusal });
}

/** Signs in with the token of a `#token=` link, and takes it out of the address bar and the tab's history. */
export function acceptSignInLink(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(null, '', location.pathname + location.search);
  signIn(token);
}
