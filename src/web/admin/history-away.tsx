import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { HistoryProblemDocument } from '../generated/operations.ts';
import { Notice } from '../ui/notice.tsx';

/** A change is refused while the audit log cannot record it. Only an admin can ask beforehand. */
export function useHistoryAway(): boolean {
  const { data } = useQuery(HistoryProblemDocument, {}, { enabled: useViewer().admin });
  return Boolean(data?.system.history.problem);
}

/** `children` says what cannot be done meanwhile. */
export function HistoryAwayNotice({ children }: { children: string }) {
  return (
    useHistoryAway() && (
      <Notice tone="warning">The history is unavailable. Until it is back, {children}</Notice>
    )
  );
}
