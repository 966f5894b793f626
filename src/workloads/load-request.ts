import type { LoadRequest } from '../fetcher/runtime-protocol.ts';
import type { FunctionAccess } from './function-access.ts';
import type { Deployable } from './index.ts';
import { styleOf, unlessFission } from './styles.ts';
import { variablesOf } from './variables.ts';

/** What a runtime is told in order to load the function from `filepath`. */
export function loadRequestFor(
  deployable: Deployable,
  filepath: string,
  access: FunctionAccess,
): LoadRequest {
  const { fn, environment, pkg } = deployable;
  const { name, namespace, uid, resourceVersion } = fn.metadata;
  return {
    filepath,
    functionName: fn.spec.package.functionName ?? '',
    url: '',
    FunctionMetadata: { name, namespace, uid, resourceVersion },
    envVersion: environment?.spec.version ?? 2,
    style: unlessFission(styleOf(pkg)),
    variables: { ...variablesOf(fn), ...access.variablesOf(deployable) },
  };
}
