import { useViewer } from '../data/viewer.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { CopyButton } from '../ui/button.tsx';
import { Card, PageHeader } from '../ui/layout.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Empty } from '../ui/notice.tsx';
import { CodeEditor } from './editor/code-editor.tsx';
import type { FunctionSelector } from './function-props.ts';
import { Discard } from './source.tsx';
import { useCodeDraft } from './use-source.ts';

/** The page of a function that is not there, with any code that was typed for it. */
export function MissingFunction({ selector, wasSeen }: { selector: FunctionSelector; wasSeen: boolean }) {
  const { namespace, name } = selector;
  const { mayDeploy } = useViewer();
  const { retired, changeable } = useTenant();
  const [draft, setDraft] = useCodeDraft(selector);
  const deleted = wasSeen || draft !== undefined;
  const [title, detail] = retired
    ? [`The tenant ${namespace} is retired`, 'Its functions are no longer served.']
    : deleted
      ? [`The function ${name} has been deleted`, 'Somebody deleted it, or it expired.']
      : [`There is no function named ${name}`, 'It may have been deleted, or have expired.'];
  const actions = (
    <div className="row">
      <Link className="button" to={paths.tenant(namespace)}>
        Back to {namespace}
      </Link>
      {mayDeploy && changeable && (
        <Link className="button" to={paths.newFunction(namespace)}>
          New function
        </Link>
      )}
    </div>
  );
  return (
    <>
      <PageHeader title={deleted ? name : 'Not found'} />
      <Empty icon="search" title={title} action={actions}>
        {detail}
      </Empty>
      {draft && (
        <Card
          title="Your changes that were not deployed"
          actions={
            <>
              <CopyButton text={draft.code} label="Copy your code" />
              <Discard discard={() => setDraft(undefined)} />
            </>
          }
        >
          <CodeEditor language={draft.language ?? undefined} value={draft.code} readOnly />
        </Card>
      )}
    </>
  );
}
