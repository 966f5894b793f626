import type { ComponentProps, MouseEvent } from 'react';
import { Store, useStore } from '../data/store.ts';

const here = (): string => location.pathname + location.search;
const address = new Store(here());
addEventListener('popstate', () => address.set(here()));

/** The server answers `/` and everything below `/tenants` and `/admin` with this page. */
export const paths = {
  home: '/',
  admin: (...steps: string[]) => ['/admin', ...steps.map(encodeURIComponent)].join('/'),
  tenant: (name: string) => `/tenants/${name}`,
  newFunction: (tenant: string) => `/tenants/${tenant}/new-function`,
  function: (tenant: string, name: string) => `/tenants/${tenant}/functions/${name}`,
};

export function useAddress(): URL {
  return new URL(useStore(address), location.origin);
}

export function navigate(to: string, { replace = false } = {}): void {
  if (replace || to === here()) history.replaceState(null, '', to);
  else history.pushState(null, '', to);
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
    navigate(to);
  };
  return <a {...props} href={to} onClick={follow} />;
}
