import { functionStream } from '../data/streams.ts';
import { useLiveList } from '../data/use-live-list.ts';
import { Name } from '../ui/name.tsx';
import { Link, paths } from '../ui/navigation.tsx';
import { useTenant } from './tenant-scope.tsx';

export function FunctionLink({ name }: { name: string }) {
  return (
    <Link to={paths.function(useTenant().name, name)}>
      <Name>{name}</Name>
    </Link>
  );
}

const shownAtOnce = 4;

/** The functions that use something. Many of them are folded away. */
export function FunctionLinks({ functions }: { functions: ReadonlyArray<{ name: string }> }) {
  const names = [...new Set(functions.map(({ name }) => name))];
  if (names.length === 0) return <span className="muted">No function</span>;
  const links = (
    <div className="wrapping">
      {names.map((name) => (
        <FunctionLink key={name} name={name} />
      ))}
    </div>
  );
  if (names.length <= shownAtOnce) return links;
  return (
    <details>
      <summary>{names.length} functions</summary>
      {links}
    </details>
  );
}

/** The names of the tenant's functions, live. Undefined until they are known. */
export function useFunctionNames(): string[] | undefined {
  return useLiveList(functionStream, { namespace: useTenant().name }).data?.map(({ name }) => name);
}

/** For a required `Select`, which starts with none chosen. */
export function functionOptions(names: readonly string[] | undefined) {
  return [
    { value: '', label: names?.length === 0 ? 'Deploy a function first' : 'Choose a function' },
    ...(names ?? []),
  ];
}
