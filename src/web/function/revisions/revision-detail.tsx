import { useEffect, useRef } from 'react';
import { useQuery } from '../../data/use-query.ts';
import { RevisionCodeDocument, type RevisionRowFragment } from '../../generated/operations.ts';
import { Button } from '../../ui/button.tsx';
import { styleNames } from '../../ui/format.ts';
import { Card, Table } from '../../ui/layout.tsx';
import { useSearchParameter } from '../../ui/navigation.tsx';
import { Placeholder } from '../../ui/notice.tsx';
import { BuildLog } from '../build-log.tsx';
import { CodeEditor } from '../editor/code-editor.tsx';
import type { FunctionProps } from '../function-props.ts';
import { Difference } from './difference.tsx';

/** A revision's code, beside that of the one which gets the calls. */
export function RevisionDetail({ revision, ...props }: FunctionProps & { revision: RevisionRowFragment }) {
  const { selector, fn } = props;
  const active = fn.revisions.find((each) => each.active && each !== revision);
  const [view, setView] = useSearchParameter('view');
  const [own, other] = [useCode(props, revision), useCode(props, active)];
  const comparable = active && own.code != null && other.code != null;
  const loaded = own.loaded && (!active || other.loaded);

  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (loaded) top.current?.scrollIntoView({ block: 'nearest' });
  }, [loaded]);

  const columns = active
    ? [
        { ...revision, ...own },
        { ...active, ...other },
      ]
    : [{ ...revision, ...own }];
  const toggle = comparable && (
    <Button onClick={() => setView(view === 'code' ? '' : 'code')}>
      {view === 'code' ? 'Show the difference' : 'Show the whole code'}
    </Button>
  );
  return (
    <div ref={top} className="stack revision-detail">
      <Card title={`Revision ${revision.number}`} actions={toggle}>
        {!loaded ? (
          <Placeholder error={own.error ?? other.error} />
        ) : (
          <>
            <FactTable revisions={columns} />
            {active && own.code != null && other.code != null && view !== 'code' ? (
              <Difference
                from={{ name: `revision ${active.number}`, code: other.code }}
                to={{ name: `revision ${revision.number}`, code: own.code }}
              />
            ) : (
              own.code != null && <CodeEditor language={fn.language ?? undefined} value={own.code} readOnly />
            )}
            {!revision.image && columns.some(({ code }) => code == null) && (
              <footer className="muted">
                The files in an archive cannot be shown or compared here. Equal checksums mean equal code.
              </footer>
            )}
          </>
        )}
      </Card>
      {revision.package && (
        <BuildLog key={revision.package.name} namespace={selector.namespace} name={revision.package.name} />
      )}
    </div>
  );
}

function useCode({ selector, fn }: FunctionProps, revision: RevisionRowFragment | undefined) {
  const { data, error } = useQuery(
    RevisionCodeDocument,
    { ...selector, number: revision?.number ?? 0 },
    { pollMs: 0, enabled: revision !== undefined, refreshOn: revision?.package?.checksum },
  );
  const found = data?.function?.id === fn.id ? data.function : undefined;
  return { loaded: found !== undefined, code: found?.revisions[0]?.code, error };
}

type Described = Omit<RevisionRowFragment, 'error'> & { code?: string | null };

const facts: Record<string, (revision: Described) => string | number | null | undefined> = {
  Source: ({ image, code }) => image ?? (code == null ? 'An archive' : 'A single file'),
  Port: ({ port }) => port,
  Command: ({ command }) => command && (command.join(' ') || "The image's own"),
  Style: ({ style }) => style && styleNames[style],
  Entrypoint: ({ image, entrypoint }) => (image ? null : (entrypoint ?? 'The default')),
  'SHA-256': ({ package: code }) => code?.checksum?.slice(0, 16),
};

/** What is known of any revision, also of one whose code cannot be shown. */
function FactTable({ revisions }: { revisions: Described[] }) {
  const shown = Object.entries(facts).filter(([, of]) => revisions.some((each) => of(each) != null));
  return (
    <Table label="what each revision runs" columns={['Revision', ...shown.map(([name]) => name)]}>
      {revisions.map((revision) => (
        <tr key={revision.number}>
          <td>
            Revision {revision.number} <span className="muted">{revision.active && '(current)'}</span>
          </td>
          {shown.map(([name, of]) => (
            <td key={name}>{of(revision) ?? '–'}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}
