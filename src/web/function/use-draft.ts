import { useState } from 'react';

interface Draft {
  readonly code: string;
  /** The revision that the editing began from. */
  readonly basis: number | null | undefined;
}

/** Code that is edited and not yet deployed. It outlives a reload, and a visit to another page. */
export function useDraft(functionId: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const key = `tenantry.draft.${functionId}`;
  const [draft, setDraft] = useState<Draft | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined,
  );

  function keep(next: Draft | undefined): void {
    setDraft(next);
    sessionStorage.removeItem(key);
    try {
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // The storage is full. The draft then lasts as long as this page.
    }
  }

  return [draft, keep];
}
