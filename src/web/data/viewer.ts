import { createContext, use } from 'react';
import type { ViewerQuery } from '../generated/operations.ts';

export const ViewerContext = createContext<ViewerQuery['viewer'] | undefined>(undefined);

/** Who is signed in, and which controls to offer them. The server checks each request regardless. */
export function useViewer() {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('Nobody is signed in.');
  const mayManage = viewer.scope === 'MANAGE';
  return {
    ...viewer,
    mayInvoke: viewer.scope !== 'READ',
    mayManage,
    mayDeploy: mayManage && !viewer.deployRefusal,
    mayAdminister: viewer.admin && mayManage,
  };
}
