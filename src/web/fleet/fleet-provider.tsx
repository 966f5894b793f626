import { createContext, type ReactNode, use } from 'react';
import { fleetStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import type { Loading } from '../data/use-query.ts';
import type { FleetRowFragment } from '../generated/operations.ts';

const FleetContext = createContext<Loading<readonly FleetRowFragment[]>>({});

export const useFleet = () => use(FleetContext);

/** Follows the fleet on every page, so that coming back to it costs no new snapshot of each tenant. */
export function FleetProvider({ children }: { children: ReactNode }) {
  return <FleetContext value={useLiveList(fleetStream, {})}>{children}</FleetContext>;
}
