// Code is kept only in the tab that it was typed in, so its author is asked before anything takes it away.
import { draftsUnder } from '../data/drafts.ts';

export const codeDrafts = 'code/';
export const newFunctionDrafts = 'new-function/';

/** Where there is some, such as `acme/hello`. It may be on another page, or wait for its author to sign in again. */
export function undeployedCode(mark?: string): string[] {
  const created = draftsUnder<{ typed?: boolean }>(newFunctionDrafts, mark).filter(
    ({ draft }) => draft.typed,
  );
  return [
    ...draftsUnder(codeDrafts, mark).map(({ name }) => name),
    ...created.map(({ name }) => `a new function of ${name}`),
  ];
}

/** A browser does not tell closing from reloading, so it asks about both. */
export function warnOfUndeployedCode(): void {
  addEventListener('beforeunload', (event) => {
    if (undeployedCode().length > 0) event.preventDefault();
  });
}

/** Signing out deletes the drafts of the identity with this mark. */
export function maySignOut(mark: string | undefined): boolean {
  const places = undeployedCode(mark);
  return (
    places.length === 0 || confirm(`Sign out, and discard your undeployed code for ${places.join(', ')}?`)
  );
}
