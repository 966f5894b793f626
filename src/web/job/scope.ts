import { useSubscription } from '../data/use-subscription.ts';
import { JobChangesDocument } from '../generated/operations.ts';
import { useAddress } from '../ui/navigation.tsx';

/** Whose jobs a page shows. Without a namespace it shows all tenants'. */
export type JobScope = {
  namespace?: string | undefined;
  functionName?: string | undefined;
};

const count = (events = 0): number => events + 1;

/** A value that changes with each change of a job, for a query's `refreshOn`. */
export function useJobChanges(scope: JobScope & { id?: string }): unknown {
  return useSubscription(JobChangesDocument, scope, count).data;
}

/** Gives the address of a job on this page, or without an id that of the list. Both keep the filters. */
export function useJobAddress(): (id?: string) => string {
  const { pathname, search } = useAddress();
  return (id) => {
    const parameters = new URLSearchParams(search);
    if (id) parameters.set('job', id);
    else parameters.delete('job');
    return parameters.size > 0 ? `${pathname}?${parameters}` : pathname;
  };
}

/** The end of an id, since jobs of the same moment begin alike. */
export const shortId = (id: string): string => id.slice(-8);
