import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Output } from '../logs/output.tsx';
import { Button } from '../ui/button.tsx';
import { Scrollable } from '../ui/layout.tsx';

const nearEndPx = 24;

interface ConsoleProps {
  label: string;
  /** A string is shown in its colours. Elements with `data-line` keep their place when others come above them. */
  children: ReactNode;
  /** Set while there is more than the children, so that scrolling to their end is not enough to follow again. */
  behind?: boolean;
  /** Both or neither, for a caller that needs to know whether the reader is at the end. */
  following?: boolean;
  onFollow?(following: boolean): void;
}

/** Output that stays scrolled to its end, unless the reader has scrolled up. */
export function Console({ label, children, behind, ...given }: ConsoleProps) {
  const [own, setOwn] = useState(true);
  const { following = own, onFollow = setOwn } = given;
  const box = useRef<HTMLElement>(null);
  const first = useRef<{ line: HTMLElement; top: number }>(undefined);
  const scrolledTo = useRef(0);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const moved = first.current?.line.isConnected ? first.current.line.offsetTop - first.current.top : 0;
    if (following) element.scrollTop = element.scrollHeight;
    else if (moved !== 0) element.scrollTop += moved;
    if (following) scrolledTo.current = element.scrollTop;
    const line = element.querySelector<HTMLElement>('[data-line]');
    first.current = line ? { line, top: line.offsetTop } : undefined;
  });

  return (
    <div className="console-frame">
      <Scrollable
        ref={box}
        label={label}
        className="console"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          const belowPx = scrollHeight - scrollTop - clientHeight;
          // The first pixel upwards counts, or a busy log would pull the reader back before they got away.
          if (scrollTop < scrolledTo.current && belowPx > 1) onFollow(false);
          else if (belowPx < nearEndPx && !behind) onFollow(true);
          scrolledTo.current = scrollTop;
        }}
      >
        {typeof children === 'string' ? <Output text={children} /> : children}
      </Scrollable>
      {!following && (
        <Button
          onClick={() => {
            onFollow(true);
            box.current?.focus({ preventScroll: true });
          }}
        >
          {behind ? 'Jump to newer lines' : 'Jump to the end'}
        </Button>
      )}
    </div>
  );
}
