// Minimal CRDs for those of Fission's kinds that `deploy/crds` does not have.
import type { Kind } from '../../src/cluster/kinds.ts';
import { kubectl } from './cluster/control.ts';

/** Installs or changes the kind's CRD. Resolves, once it is served, to what removes it with all its objects. */
export async function installDefinition(
  { kind, plural, resource }: Kind,
  subresources = {},
): Promise<() => Promise<void>> {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: resource },
    spec: {
      group: 'fission.io',
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema, subresources }],
    },
  };
  await kubectl(['apply', '-f', '-'], JSON.stringify(definition));
  await kubectl(['wait', '--for=condition=Established', `crd/${resource}`]);
  return async () => void (await kubectl(['delete', 'crd', resource]));
}
