import { useEffect } from 'react';

let guards = 0;

/** While `unsaved` holds, the user is asked before a link, Back, a reload or closing the tab takes the page away. */
export function useLeaveGuard(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const warn = (event: Event) => event.preventDefault();
    guards++;
    addEventListener('beforeunload', warn);
    return () => {
      guards--;
      removeEventListener('beforeunload', warn);
    };
  }, [unsaved]);
}

export const mayLeave = (): boolean =>
  guards === 0 || confirm('Leave this page? Your changes are not saved.');
