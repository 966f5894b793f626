import { useEffect } from 'react';
import { useSubscription } from '../data/use-subscription.ts';
import { BuildLogDocument, type BuildLogSubscription } from '../generated/operations.ts';
import { Card } from '../ui/layout.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { StateBadge } from '../ui/status.tsx';
import { Console } from './console.tsx';

type Build = BuildLogSubscription['buildLog'];

const charactersKept = 200_000;

function append(build: Build | undefined, { buildLog }: BuildLogSubscription): Build {
  return { status: buildLog.status, text: ((build?.text ?? '') + buildLog.text).slice(-charactersKept) };
}

/** A package's build, as it runs. Code that needed none shows nothing. */
export function BuildLog({ namespace, name, onEnd }: { namespace: string; name: string; onEnd(): unknown }) {
  const { data: build, error } = useSubscription(BuildLogDocument, { namespace, name }, append);
  const ended = build?.status === 'SUCCEEDED' || build?.status === 'FAILED';
  useEffect(() => {
    if (ended) onEnd();
  }, [ended, onEnd]);

  if (!build) return <ErrorNotice error={error} />;
  if (build.status === 'NONE' || (build.status === 'SUCCEEDED' && !build.text)) return null;
  return (
    <Card
      title="Build"
      actions={
        <span role="status">
          <StateBadge state={build.status} />
        </span>
      }
    >
      <Console label="Build output">{build.text || <p className="muted">Waiting for output.</p>}</Console>
    </Card>
  );
}
