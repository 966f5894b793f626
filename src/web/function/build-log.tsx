import { mutate } from '../data/requests.ts';
import { useSubscription } from '../data/use-subscription.ts';
import { useViewer } from '../data/viewer.ts';
import { ConfirmButton } from '../forms/form-dialog.tsx';
import {
  BuildLogDocument,
  type BuildLogSubscription,
  RebuildPackageDocument,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { Card } from '../ui/layout.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { StateBadge } from '../ui/status.tsx';
import { Console } from './console.tsx';

type Build = BuildLogSubscription['buildLog'];

const charactersKept = 200_000;

function append(build: Build | undefined, { buildLog }: BuildLogSubscription): Build {
  return { status: buildLog.status, text: ((build?.text ?? '') + buildLog.text).slice(-charactersKept) };
}

interface BuildLogProps {
  namespace: string;
  name: string;
  /** Whether a new build would take over, as that of the last deploy does. */
  rebuildable?: boolean;
}

/** A package's build, as it runs. Code that needed none shows nothing. */
export function BuildLog({ namespace, name, rebuildable }: BuildLogProps) {
  const { changeable } = useTenant();
  const mayRebuild = useViewer().mayDeploy && changeable && rebuildable;
  const { data: build, error } = useSubscription(BuildLogDocument, { namespace, name }, append);

  if (!build) return <ErrorNotice error={error} />;
  if (build.status === 'NONE' || (build.status === 'SUCCEEDED' && !build.text)) return null;
  return (
    <Card
      title="Build"
      actions={
        <>
          <span role="status">
            <StateBadge state={build.status} />
          </span>
          {mayRebuild && build.status === 'FAILED' && (
            <ConfirmButton
              verb="Repeat"
              subject="the build"
              action={() => mutate(RebuildPackageDocument, { namespace, name })}
            >
              The same files are built again, as after a registry's outage. If that works, the result takes
              over.
            </ConfirmButton>
          )}
        </>
      }
    >
      <Console label="Build output">{build.text || <p className="muted">Waiting for output.</p>}</Console>
    </Card>
  );
}
