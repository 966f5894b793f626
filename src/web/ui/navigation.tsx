import type { ComponentProps, MouseEvent } from 'react';
import { Store, useStore } from '../data/store.ts';
import { mayLeave } from './leave-guard.ts';
import { restorePlace, savePlace } from './scroll-places.ts';

const here = (): string => location.pathname + location.search;
const address = new Store(here());

/** The position of the current entry in the tab's history, which each entry keeps as its state. */
let entry: number = history.state?.entry ?? history.length;

/** Follows Back and Forward, to the place at which the user left each page. */
export function followHistory(): void {
  history.scrollRestoration = 'manual';
  if (history.state) restorePlace(entry);
  history.replaceState({ entry }, '');
  addEventListener('pagehide', () => savePlace(entry));
  addEventListener('popstate', () => {
    const reached: number | undefined = history.state?.entry;
    // The browser makes an entry of its own for a new fragment, such as a sign-in link's.
    if (reached === undefined) history.replaceState({ entry: ++entry }, '');
    else if (reached !== entry) {
      // This event cannot be cancelled, so a step that the user regrets is taken back.
      if (isAnotherPage(here()) && !mayLeave()) return history.go(entry - reached);
      savePlace(entry);
      entry = reached;
      restorePlace(entry);
    }
    address.set(here());
  });
}

const isAnotherPage = (to: string): boolean => to.split('?')[0] !== address.get().split('?')[0];

/** The server answers `/` and everything below `/tenants` and `/admin` with this page. */
export const paths = {
  home: '/',
  admin: (...steps: string[]) => ['/admin', ...steps].join('/'),
  tenant: (name: string) => `/tenants/${name}`,
  newFunction: (tenant: string) => `/tenants/${tenant}/new-function`,
  function: (tenant: string, name: string) => `/tenants/${tenant}/functions/${name}`,
};

export function useAddress(): URL {
  return new URL(useStore(address), location.origin);
}

export function navigate(to: string, { replace = false } = {}): void {
  if (replace || to === here()) history.replaceState({ entry }, '', to);
  else {
    savePlace(entry);
    history.pushState({ entry: ++entry }, '', to);
  }
  address.set(here());
}

/** State that is kept in the query string, so that a view can be linked to. */
export function useSearchParameter(name: string): [string, (value: string) => void] {
  const set = (value: string): void => {
    const url = new URL(location.href);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    navigate(url.pathname + url.search, { replace: true });
  };
  return [useAddress().searchParams.get(name) ?? '', set];
}

export function Link({ to, ...props }: { to: string } & ComponentProps<'a'>) {
  const follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    // A dialog offers a link as one of its outcomes, in place of what was typed into it.
    if (!isAnotherPage(to) || event.currentTarget.closest('dialog') || mayLeave()) navigate(to);
  };
  return <a {...props} href={to} onClick={follow} />;
}
