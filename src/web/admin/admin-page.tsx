import { AuditLog } from '../audit/audit-log.tsx';
import { Jobs } from '../job/jobs.tsx';
import { Plans } from '../plans/plans.tsx';
import { AdminTokens } from '../tokens/tokens.tsx';
import { PageHeader } from '../ui/layout.tsx';
import { paths } from '../ui/navigation.tsx';
import { type Section, Tabs } from '../ui/tabs.tsx';
import { Usage } from '../usage/usage.tsx';
import { WebhookPage } from '../webhook/webhook-page.tsx';
import { Webhooks } from '../webhook/webhooks.tsx';

/** What belongs to no tenant. `name` is that of one object in the section, such as a webhook. */
export function AdminPage({ section, name }: { section: string; name: string | undefined }) {
  const sections: Section[] = [
    { id: 'plans', label: 'Plans', content: <Plans /> },
    { id: 'webhooks', label: 'Webhooks', content: name ? <WebhookPage name={name} /> : <Webhooks /> },
    { id: 'jobs', label: 'Jobs', content: <Jobs /> },
    { id: 'usage', label: 'Usage', content: <Usage /> },
    { id: 'audit', label: 'Audit log', content: <AuditLog /> },
    { id: 'tokens', label: 'Tokens', content: <AdminTokens /> },
  ];
  return (
    <>
      <PageHeader title="Administration" />
      <Tabs base={paths.admin()} current={section} sections={sections} />
    </>
  );
}
