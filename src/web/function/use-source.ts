import { useEffect } from 'react';
import { useDraft } from '../data/drafts.ts';
import { useQuery } from '../data/use-query.ts';
import { FunctionSourceDocument, type Language } from '../generated/operations.ts';
import type { FunctionProps, FunctionSelector } from './function-props.ts';
import { codeDrafts } from './undeployed-code.ts';

export interface CodeDraft {
  readonly code: string;
  readonly language: Language | null;
  /** The function and the revision that the editing began from. */
  readonly basis: { readonly id: string; readonly revision: number | null };
}

/** Kept by name, so that it can still be read once its function is gone. Its `basis` tells a namesake apart. */
export const useCodeDraft = ({ namespace, name }: FunctionSelector) =>
  useDraft<CodeDraft>(`${codeDrafts}${namespace}/${name}`);

/** The code that was last deployed, and the user's changes to it. */
export function useSource({ selector, fn }: FunctionProps) {
  // It may be large, so it is never polled. `fn` is, and tells when to ask again.
  const { data, error, refresh } = useQuery(FunctionSourceDocument, selector, {
    pollMs: 0,
    refreshOn: fn.latestPackage?.checksum,
  });
  const source = data?.function?.id === fn.id ? data.function : undefined;
  const current = source?.revision === fn.revision;
  const lag = data && !current && `${data.function?.id} ${source?.revision} ${fn.revision}`;
  useEffect(() => {
    if (lag) void refresh();
  }, [lag]);

  const [draft, setDraft] = useCodeDraft(selector);
  const isDeployed = draft !== undefined && draft.code === source?.code;
  const state = fn.revisions.find(({ number }) => number === source?.revision)?.state;
  // As after a lost answer or a reload. Code that is being checked may yet be refused, so its draft stays.
  const needless = isDeployed && current && (state === 'SERVING' || state === 'CANARY');
  useEffect(() => {
    if (needless) setDraft(undefined);
  }, [needless, setDraft]);

  const present = { id: fn.id, revision: source?.revision ?? null };
  return {
    source,
    error,
    refresh,
    draft,
    /** Whether deploying the draft would replace code that its author has not seen. */
    overtaken:
      !!draft &&
      !!source &&
      !isDeployed &&
      (draft.basis.id !== fn.id || draft.basis.revision !== source.revision),
    edit(code: string): void {
      const basis = draft && !isDeployed ? draft.basis : present;
      setDraft(code === source?.code ? undefined : { code, language: fn.language, basis });
    },
    keepMine: () => setDraft(draft && { ...draft, basis: present }),
    /** Leaves alone what has been typed since this render, as while a deploy was on its way. */
    discard: () => setDraft((now) => (now?.code === draft?.code ? undefined : now)),
  };
}
