// Minimal CRDs for those of Fission's kinds that `deploy/crds` does not have, and a newer Fission's changes to the rest.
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

/**
 * Makes the CRDs behave as those of Fission 1.27: a Package's status is a subresource, and a Function's
 * environment needs no name. Ours keep unknown fields already. Resolves to what undoes that.
 */
export async function widenDefinitions(): Promise<() => Promise<unknown>> {
  const change = (plural: string, op: string, path: string, value?: unknown) => {
    const patch = JSON.stringify([{ op, path: `/spec/versions/0/${path}`, value }]);
    return kubectl(['patch', 'crd', `${plural}.fission.io`, '--type=json', '--patch', patch]);
  };
  const required = 'schema/openAPIV3Schema/properties/spec/properties/environment/required';
  await change('packages', 'add', 'subresources', { status: {} });
  await change('functions', 'replace', required, ['namespace']);
  return async () => {
    await change('packages', 'remove', 'subresources');
    await change('functions', 'replace', required, ['name', 'namespace']);
  };
}
