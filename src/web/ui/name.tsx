const endLength = 10;

/**
 * A name on one line. Where it does not fit, its middle gives way, since long names tend to differ at the end.
 * The text stays in one piece for copying and searching: its own end has no size, and the stylesheet draws it.
 */
export function Name({ children: name }: { children: string }) {
  const letters = [...name];
  if (letters.length <= endLength + 6) return <span className="short-name">{name}</span>;
  const end = letters.splice(-endLength).join('');
  return (
    <span className="name" title={name}>
      <span>
        {letters.join('')}
        <span>{end}</span>
      </span>
      <span aria-hidden="true" data-end={end} />
    </span>
  );
}
