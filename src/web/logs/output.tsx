import { Fragment, useMemo, useState } from 'react';
import { formatCount } from '../ui/format.ts';
import { spansOf } from './ansi.ts';

interface OutputProps {
  text: string;
  /** Marks this wherever it occurs. */
  search?: string | undefined;
  /** How many characters are shown before the reader asks for the rest. */
  limit?: number;
}

/** What a program printed, in its colours. */
export function Output({ text, search, limit = Number.POSITIVE_INFINITY }: OutputProps) {
  const [whole, setWhole] = useState(false);
  const spans = useMemo(() => spansOf(text), [text]);
  let length = 0;
  const shown = spans.map(({ text: part, className }) => {
    const start = length;
    length += part.length;
    if (!whole && start >= limit) return null;
    const content = marked(whole ? part : part.slice(0, limit - start), search);
    if (!className) return <Fragment key={start}>{content}</Fragment>;
    return (
      <span key={start} className={className}>
        {content}
      </span>
    );
  });
  return (
    <>
      {shown}
      {length > limit && (
        <button type="button" className="output-more" onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : `Show ${formatCount(length - limit)} more characters`}
        </button>
      )}
    </>
  );
}

function marked(text: string, search: string | undefined) {
  if (!search) return text;
  const parts = text.split(new RegExp(`(${search.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i'));
  return parts.map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}
