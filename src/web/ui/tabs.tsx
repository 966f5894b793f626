import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Icon } from './icon.tsx';
import { Link } from './navigation.tsx';

export interface Section {
  /** The last part of its address. Empty for the first section. */
  readonly id: string;
  readonly label: string;
  readonly content: ReactNode;
  readonly hidden?: boolean;
  /** Puts it under "More", for a section that a newcomer does not need. */
  readonly more?: boolean;
}

/** Links to a page's sections, then the current one. An unknown or hidden section gives way to the first. */
export function Tabs({ base, current, sections }: { base: string; current: string; sections: Section[] }) {
  const offered = sections.filter((section) => !section.hidden);
  const open = offered.find((section) => section.id === current) ?? offered[0];
  const more = offered.filter((section) => section.more);
  const linkTo = ({ id, label, more }: Section) => (
    <Link
      key={id}
      className={more ? undefined : 'tab'}
      to={id ? `${base}/${id}` : base}
      aria-current={id === open?.id && 'page'}
    >
      {label}
    </Link>
  );
  return (
    <>
      <nav className="tabs" aria-label="Sections">
        <div className="tab-list">{offered.filter((section) => !section.more).map(linkTo)}</div>
        {more.length > 0 && <More current={open?.more ? open.label : undefined}>{more.map(linkTo)}</More>}
      </nav>
      {open?.content}
    </>
  );
}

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
