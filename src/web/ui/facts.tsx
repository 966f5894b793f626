import type { ReactNode } from 'react';

/** Values by their labels. One that is absent is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="fact-list">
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
