import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { Scrollable } from '../ui/layout.tsx';

const nearEndPx = 24;

/** Output that stays scrolled to its end, unless the reader has scrolled up. */
export function Console({ label, children }: { label: string; children: ReactNode }) {
  const box = useRef<HTMLElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  });
  return (
    <Scrollable
      ref={box}
      label={label}
      className="console"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < nearEndPx;
      }}
    >
      {children}
    </Scrollable>
  );
}
