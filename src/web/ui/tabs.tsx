import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { Icon } from './icon.tsx';
import { Link } from './navigation.tsx';
import { Empty } from './notice.tsx';

export interface Section {
  /** The last part of its address. Empty for the first section. */
  readonly id: string;
  readonly label: string;
  readonly content: ReactNode;
  readonly hidden?: boolean;
  /** Puts it under "More", for a section that a newcomer does not need. */
  readonly more?: boolean;
}

/** Links to a page's sections, then the current one. A hidden section gives way to the first. */
export function Tabs({ base, current, sections }: { base: string; current: string; sections: Section[] }) {
  const offered = sections.filter((section) => !section.hidden);
  const known = !current || sections.some((section) => section.id === current);
  const open = known ? (offered.find((section) => section.id === current) ?? offered[0]) : undefined;

  const main = offered.filter((section) => !section.more);
  // A phone has room for five short words, and the open section's name may take that of two.
  const crowded = useIsNarrow() && offered.length > 5;
  const shown = crowded ? main.slice(0, open && !main.slice(0, 4).includes(open) ? 3 : 4) : main;
  const more = offered.filter((section) => !shown.includes(section));
  const linkTo = (section: Section) => (
    <Link
      key={section.id}
      className={shown.includes(section) ? 'tab' : undefined}
      to={section.id ? `${base}/${section.id}` : base}
      aria-current={section === open && 'page'}
    >
      {section.label}
    </Link>
  );
  return (
    <>
      <nav className="tabs" aria-label="Sections">
        {shown.map(linkTo)}
        {more.length > 0 && (
          <More current={more.find((section) => section === open)?.label}>{more.map(linkTo)}</More>
        )}
      </nav>
      {known ? (
        open?.content
      ) : (
        <Empty icon="search" title="There is no such page">
          Choose one of the sections above.
        </Empty>
      )}
    </>
  );
}

const narrow = matchMedia('(width < 480px)');

function followWidth(listener: () => void): () => void {
  narrow.addEventListener('change', listener);
  return () => narrow.removeEventListener('change', listener);
}

const useIsNarrow = (): boolean => useSyncExternalStore(followWidth, () => narrow.matches);

/** Links that a button discloses. Choosing one, Esc, or going anywhere else puts them away. */
function More({ current, children }: { current: string | undefined; children: ReactNode }) {
  const [expanded, setExpanded] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (!expanded) return;
    const listening = new AbortController();
    const isInside = ({ target }: Event) => button.current?.parentElement?.contains(target as Node);
    const close = (event: Event): void => {
      if (isInside(event)) button.current?.focus();
      setExpanded(false);
    };
    addEventListener(
      'click',
      (event) => button.current?.contains(event.target as Node) || close(event),
      listening,
    );
    addEventListener('focusin', (event) => isInside(event) || close(event), listening);
    addEventListener('keydown', (event) => event.key === 'Escape' && close(event), listening);
    return () => listening.abort();
  }, [expanded]);

  return (
    <div className="more">
      <button
        ref={button}
        type="button"
        className="tab"
        aria-label={current ? `More: ${current}` : 'More'}
        aria-expanded={expanded}
        aria-current={current !== undefined}
        onClick={() => setExpanded(!expanded)}
      >
        {current ?? 'More'}
        <Icon name="chevron" />
      </button>
      {expanded && <div className="more-list">{children}</div>}
    </div>
  );
}
