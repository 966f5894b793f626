import type { ReactNode } from 'react';
import { AdminPage } from '../admin/admin-page.tsx';
import { FleetPage } from '../fleet/fleet-page.tsx';
import { FunctionPage } from '../function/function-page.tsx';
import { NewFunctionPage } from '../function/new-function-page.tsx';
import { TenantPage } from '../tenant/tenant-page.tsx';
import { TenantScope } from '../tenant/tenant-scope.tsx';
import { NotFound } from '../ui/layout.tsx';
import { paths } from '../ui/navigation.tsx';

export interface Route {
  /** The way here from the start. Its last step names the page, whichever section is open. */
  readonly trail: ReadonlyArray<{ label: string; to: string }>;
  readonly page: ReactNode;
}

const notFound: Route = { trail: [], page: <NotFound what="such page" /> };

/** No name needs to be encoded, so an address with any other character names nothing. */
const plainSteps = /^(\/[\w.-]+)*$/;

/** A viewer with a `homeTenant` starts there, in place of the fleet. */
export function routeOf(pathname: string, homeTenant: string | undefined): Route {
  const path = pathname.replace(/\/$/, '');
  if (!plainSteps.test(path)) return notFound;
  const [, area = 'tenants', ...steps] = path.split('/');
  if (area === 'admin' && !homeTenant && steps.length <= 2) {
    const [section = '', name] = steps;
    return {
      trail: [{ label: 'Administration', to: paths.admin() }],
      page: <AdminPage section={section} name={name} />,
    };
  }
  if (area !== 'tenants' || steps.length > 4) return notFound;

  const [tenant = homeTenant, section = '', name, functionSection = ''] = steps;
  if (!tenant) return { trail: [], page: <FleetPage /> };

  const trail = [{ label: tenant, to: paths.tenant(tenant) }];
  const scoped = (page: ReactNode) => <TenantScope name={tenant}>{page}</TenantScope>;
  if (section === 'new-function' && !name) {
    return {
      trail: [...trail, { label: 'New function', to: paths.newFunction(tenant) }],
      page: scoped(<NewFunctionPage namespace={tenant} />),
    };
  }
  if (section === 'functions' && name) {
    return {
      trail: [...trail, { label: name, to: paths.function(tenant, name) }],
      page: scoped(<FunctionPage namespace={tenant} name={name} section={functionSection} />),
    };
  }
  return {
    trail,
    page: name ? notFound.page : scoped(<TenantPage name={tenant} section={section} />),
  };
}
