import { Jobs } from '../job/jobs.tsx';
import { PageHeader } from '../ui/layout.tsx';
import { paths } from '../ui/navigation.tsx';
import { type Section, Tabs } from '../ui/tabs.tsx';

/** What belongs to no tenant. `name` is that of one object in the section, such as a webhook. */
export function AdminPage({ section }: { section: string; name: string | undefined }) {
  const sections: Section[] = [{ id: 'jobs', label: 'Jobs', content: <Jobs /> }];
  return (
    <>
      <PageHeader title="Administration" />
      <Tabs base={paths.admin()} current={section} sections={sections} />
    </>
  );
}
