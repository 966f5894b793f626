import type { ReactNode } from 'react';

/** Values by their labels. One that is absent is left out. */
export function Facts({
  of,
  className = 'fact-list',
}: {
  of: Record<string, ReactNode>;
  className?: string;
}) {
  return (
    <dl className={className}>
      {Object.entries(of).map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
