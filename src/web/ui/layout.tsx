import { type ComponentProps, type ReactNode, useEffect, useId } from 'react';
import { Link, paths } from './navigation.tsx';
import { Empty } from './notice.tsx';

interface PageHeaderProps {
  title: string;
  badges?: ReactNode;
  detail?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, badges, detail, actions }: PageHeaderProps) {
  useEffect(() => {
    document.title = `${title} · Tenantry`;
  }, [title]);
  return (
    <header className="page-header">
      <div>
        <div className="row">
          <h1>{title}</h1>
          <span role="status">{badges}</span>
        </div>
        {detail && <div className="page-detail">{detail}</div>}
      </div>
      <div className="row">{actions}</div>
    </header>
  );
}

export function Card({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  const titleId = useId();
  return (
    <section className="card" aria-labelledby={titleId}>
      <header>
        <h2 id={titleId}>{title}</h2>
        <div className="row">{actions}</div>
      </header>
      {children}
    </section>
  );
}

export function SettingRow({
  title,
  control,
  children,
}: {
  title: string;
  control: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className="setting">
      <div>
        <h3>{title}</h3>
        <p className="muted">{children}</p>
      </div>
      {control}
    </div>
  );
}

/** A box that scrolls, and that the keyboard can therefore reach. */
export function Scrollable({ label, ...props }: { label: string } & ComponentProps<'section'>) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: without it, Safari's keyboard users cannot scroll
  return <section aria-label={label} tabIndex={0} {...props} />;
}

/** A row's buttons go in a last cell of the class `actions`, in a column without a name. It stays in view. */
export function Table({
  label,
  columns,
  children,
}: {
  label: string;
  columns: string[];
  children: ReactNode;
}) {
  // On a phone the rows are stacked, and the stylesheet puts each column's name above its cells.
  const names = columns.map((column, index) => [
    `--column-${index + 1}`,
    column ? JSON.stringify(column) : 'none',
  ]);
  return (
    <Scrollable label={`Table of ${label}`} className="table-scroll">
      <table style={Object.fromEntries(names)}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column || <span className="visually-hidden">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </Scrollable>
  );
}

export function NotFound({ what }: { what: string }) {
  return (
    <>
      <PageHeader title="Not found" />
      <Empty
        icon="search"
        title={`There is no ${what}`}
        action={
          <Link className="button" to={paths.home}>
            Back to the start
          </Link>
        }
      >
        It may have been deleted, or may not be yours to see.
      </Empty>
    </>
  );
}
