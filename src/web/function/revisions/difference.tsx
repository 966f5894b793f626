import { useDeferredValue, useMemo } from 'react';
import { Scrollable } from '../../ui/layout.tsx';
import { diffLines } from './diff-lines.ts';

interface Side {
  readonly name: string;
  readonly code: string;
}

const tags = { added: 'ins', removed: 'del', kept: 'span', gap: 'span', note: 'span' } as const;

export function Difference({ from, to }: { from: Side; to: Side }) {
  // `to` may be typed into.
  const after = useDeferredValue(to.code);
  const lines = useMemo(() => diffLines(from.code, after), [from.code, after]);
  if (!lines?.length)
    return (
      <p className="padded muted">
        {lines
          ? `The code is the same in ${from.name} and ${to.name}.`
          : `Too much differs between ${from.name} and ${to.name} to compare them line by line.`}
      </p>
    );
  const count = (wanted: string): number => lines.filter(({ kind }) => kind === wanted).length;
  return (
    <>
      <p className="source-line muted">
        From {from.name} to {to.name}: {count('added')} added, {count('removed')} removed
      </p>
      <Scrollable label="Difference" className="difference">
        {lines.map(({ kind, number, text }, index) => {
          const Tag = tags[kind];
          return (
            <Tag key={index} className={`diff-${kind}`} data-line={number}>
              {text}
            </Tag>
          );
        })}
      </Scrollable>
    </>
  );
}
