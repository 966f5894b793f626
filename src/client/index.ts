export type { Follow, FollowHandlers, StreamStatus } from './follow.ts';
export {
  type NamespaceEvent,
  type NamespaceFilter,
  type NamespaceRecord,
  type WatchOptions,
  watchNamespaces,
} from './watch-namespaces.ts';
