import { AuditLog } from '../audit/audit-log.tsx';
import { ConfigMaps, Secrets } from '../configuration/configuration-lists.tsx';
import { useViewer } from '../data/viewer.ts';
import { Domains } from '../domains/domains.tsx';
import { Environments } from '../environments/environments.tsx';
import { Jobs } from '../job/jobs.tsx';
import { TenantRoutes } from '../routes/routes.tsx';
import { Schedules } from '../schedules/schedules.tsx';
import { Tokens } from '../tokens/tokens.tsx';
import { Icon } from '../ui/icon.tsx';
import { PageHeader } from '../ui/layout.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { TenantBadges } from '../ui/status.tsx';
import { type Section, Tabs } from '../ui/tabs.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { Usage } from '../usage/usage.tsx';
import { Overview } from './overview.tsx';
import { RetiredTenant } from './retired-tenant.tsx';
import { TenantNotices } from './tenant-notices.tsx';
import { useTenant } from './tenant-scope.tsx';
import { TenantSettings } from './tenant-settings.tsx';

/** The sections that a retired tenant still has. */
const outlastRetirement = ['', 'usage', 'audit'];

export function TenantPage({ name, section }: { name: string; section: string }) {
  const { mayDeploy, mayAdminister } = useViewer();
  const tenant = useTenant();

  const { retired } = tenant;
  const sections: Section[] = [
    { id: '', label: 'Overview', content: retired ? <RetiredTenant /> : <Overview /> },
    { id: 'schedules', label: 'Schedules', content: <Schedules /> },
    { id: 'secrets', label: 'Secrets', content: <Secrets /> },
    { id: 'tokens', label: 'Tokens', content: <Tokens /> },
    {
      id: 'settings',
      label: 'Settings',
      content: <TenantSettings />,
      hidden: !mayAdminister,
    },
    { id: 'routes', label: 'Routes', content: <TenantRoutes />, more: true },
    { id: 'domains', label: 'Domains', content: <Domains />, more: true },
    { id: 'jobs', label: 'Jobs', content: <Jobs namespace={name} />, more: true },
    { id: 'config-maps', label: 'Config maps', content: <ConfigMaps />, more: true },
    { id: 'environments', label: 'Environments', content: <Environments />, more: true },
    { id: 'usage', label: 'Usage', content: <Usage tenant={tenant} />, more: true, hidden: !tenant.tenancy },
    {
      id: 'audit',
      label: 'Audit log',
      content: <AuditLog tenant={tenant} />,
      more: true,
      hidden: !tenant.tenancy,
    },
  ];

  return (
    <>
      <PageHeader
        title={name}
        badges={<TenantBadges tenant={tenant} />}
        detail={
          <span>
            {tenant.displayName && (
              <>
                <bdi>{tenant.displayName}</bdi> ·{' '}
              </>
            )}
            {retired ? (
              'Onboarded'
            ) : (
              <>
                Routes below <code>{tenant.routePrefix}</code> · onboarded
              </>
            )}{' '}
            <RelativeTime at={tenant.createdAt} />
            {tenant.owner && ` · owned by ${tenant.owner}`}
          </span>
        }
        actions={
          mayDeploy &&
          tenant.changeable && (
            <Link className="button button-primary" to={paths.newFunction(name)}>
              <Icon name="plus" /> New function
            </Link>
          )
        }
      />
      <TenantNotices />
      <Tabs
        base={paths.tenant(name)}
        current={section}
        sections={
          retired
            ? sections.map((each) => ({ ...each, more: false, hidden: !outlastRetirement.includes(each.id) }))
            : sections
        }
      />
    </>
  );
}
