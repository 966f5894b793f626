import { useViewer } from '../data/viewer.ts';
import type { FunctionSelector } from '../function/function-props.ts';
import { useCodeDraft } from '../function/use-source.ts';
import type { FunctionRowFragment } from '../generated/operations.ts';
import { languageNames } from '../ui/format.ts';
import { Table } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { Empty } from '../ui/notice.tsx';
import { Badge, FunctionBadge } from '../ui/status.tsx';
import { useTenant } from './tenant-scope.tsx';

function DraftBadge(selector: FunctionSelector) {
  const [draft] = useCodeDraft(selector);
  return draft && <Badge>Undeployed changes</Badge>;
}

export function FunctionList({ functions }: { functions: readonly FunctionRowFragment[] }) {
  const { name: namespace, changeable } = useTenant();
  const mayDeploy = useViewer().mayDeploy && changeable;
  if (functions.length === 0) {
    return (
      <Empty
        icon="code"
        title="No functions yet"
        action={
          mayDeploy && (
            <Link className="button" to={paths.newFunction(namespace)}>
              Write the first one
            </Link>
          )
        }
      >
        A function is a handler with a URL, written in the browser or uploaded as a zip.
      </Empty>
    );
  }
  return (
    <Table label="functions" columns={['Name', 'Status', 'Language', 'Route', 'Instances']}>
      {functions.map((fn) => (
        <tr key={fn.name}>
          <td>
            <Link className="row-link" to={paths.function(namespace, fn.name)}>
              <Name>{fn.name}</Name>
            </Link>
          </td>
          <td>
            <FunctionBadge status={fn.status} /> <DraftBadge namespace={namespace} name={fn.name} />
          </td>
          <td className="muted">
            {fn.language ? languageNames[fn.language] : fn.image ? 'Image' : 'Own runtime'}
          </td>
          <td>
            <code>{fn.route ?? '–'}</code> {fn.route && !fn.public && <Badge>Private</Badge>}
          </td>
          <td className="muted">{fn.instances.length}</td>
        </tr>
      ))}
    </Table>
  );
}
