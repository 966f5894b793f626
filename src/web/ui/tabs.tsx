import type { ReactNode } from 'react';
import { Link } from './navigation.tsx';

export interface Section {
  /** The last part of its address. Empty for the first section. */
  readonly id: string;
  readonly label: string;
  readonly content: ReactNode;
  readonly hidden?: boolean;
}

/** Links to a page's sections, then the current one. An unknown or hidden section gives way to the first. */
export function Tabs({ base, current, sections }: { base: string; current: string; sections: Section[] }) {
  const offered = sections.filter((section) => !section.hidden);
  const open = offered.find((section) => section.id === current) ?? offered[0];
  return (
    <>
      <nav className="tabs" aria-label="Sections">
        {offered.map(({ id, label }) => (
          <Link key={id} to={id ? `${base}/${id}` : base} aria-current={id === open?.id && 'page'}>
            {label}
          </Link>
        ))}
      </nav>
      {open?.content}
    </>
  );
}
