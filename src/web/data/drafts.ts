import { useCallback, useMemo, useSyncExternalStore } from 'react';
import { credential, isSignedOut } from './credential.ts';
import { Store, useStore } from './store.ts';

const draftKey = /^tenantry\.draft\.([^.]+)\.(.*)/;
const usePrefix = (): string => `tenantry.draft.${useStore(credential).mark}.`;

/** The drafts that the storage had no room for. They last as long as the page. */
const unstored = new Store<ReadonlyMap<string, string>>(new Map());

const read = (key: string): string | null => unstored.get().get(key) ?? sessionStorage.getItem(key);

function write(key: string, json: string | undefined): void {
  const left = new Map(unstored.get());
  left.delete(key);
  try {
    if (json === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, json);
  } catch {
    if (json !== undefined) left.set(key, json);
  }
  unstored.set(left);
}

function allDrafts(): Array<{ key: string; mark: string; name: string }> {
  return [...new Set([...Object.keys(sessionStorage), ...unstored.get().keys()])].flatMap((key) => {
    const [, mark, name = ''] = draftKey.exec(key) ?? [];
    return mark ? { key, mark, name } : [];
  });
}

/** Deletes the drafts of each identity that signs out, in this tab or another, or has done so. */
export function discardDraftsOnSignOut(): void {
  const sweep = (): void => {
    for (const { key, mark } of allDrafts()) if (isSignedOut(mark)) write(key, undefined);
  };
  sweep();
  credential.subscribe(sweep);
  addEventListener('storage', sweep);
}

/** A function is given the draft as it is now, for a caller that has waited. */
type Change<Draft> = Draft | undefined | ((now: Draft | undefined) => Draft | undefined);

const parse = (json: string | null) => (json === null ? undefined : JSON.parse(json));

/**
 * What the user has typed and not yet sent, as JSON. It outlasts a reload, another page and the end of the
 * token, and only the same identity gets it back. Each tab has its own. Setting `undefined` discards it.
 * Put the object's id in `key`, so that a namesake does not inherit the draft.
 */
export function useDraft<Draft>(key: string): [Draft | undefined, (change: Change<Draft>) => void] {
  const ownKey = usePrefix() + key;
  const json = useSyncExternalStore(unstored.subscribe, () => read(ownKey));
  return [
    useMemo(() => parse(json), [json]),
    useCallback(
      (change) =>
        write(ownKey, JSON.stringify(change instanceof Function ? change(parse(read(ownKey))) : change)),
      [ownKey],
    ),
  ];
}

/** This tab's drafts whose keys begin so, each named by the rest of its key. Every identity's, unless one's mark is given. */
export function draftsUnder<Draft>(prefix: string, mark?: string): Array<{ name: string; draft: Draft }> {
  return allDrafts()
    .filter((one) => one.name.startsWith(prefix) && one.mark === (mark ?? one.mark))
    .map(({ key, name }) => ({ name: name.slice(prefix.length), draft: parse(read(key)) }));
}

/** Whether a reload would lose one of the viewer's drafts. */
export function useDraftsAtRisk(): boolean {
  const prefix = usePrefix();
  return [...useStore(unstored).keys()].some((key) => key.startsWith(prefix));
}
