// The kinds that only the check reads, with as much of each as it needs.
import { clusterKind, kind } from '../cluster/kinds.ts';
import type { ClusterObject, NamespacedObject } from '../cluster/objects.ts';
import type { PodTemplate } from '../cluster/workload-objects.ts';

/** A Deployment or a DaemonSet. */
export interface Workload extends NamespacedObject {
  spec: { replicas?: number; template: PodTemplate };
  status?: { availableReplicas?: number; currentNumberScheduled?: number };
}

export interface WebhookConfiguration extends ClusterObject {
  webhooks?: Array<{
    failurePolicy?: string;
    clientConfig: { service?: { namespace: string; name: string } };
    rules?: Array<{ apiGroups?: string[] }>;
  }>;
}

export interface Definition extends ClusterObject {
  spec: {
    group: string;
    scope: string;
    names: { kind: string; plural: string };
    versions: Array<{ name: string; served: boolean }>;
  };
}

const admission = 'admissionregistration.k8s.io/v1';

export const moreKinds = {
  deployment: kind<Workload>('apps/v1', 'Deployment', 'deployments'),
  daemonSet: kind<Workload>('apps/v1', 'DaemonSet', 'daemonsets'),
  definition: clusterKind<Definition>(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'customresourcedefinitions',
  ),
  validatingWebhooks: clusterKind<WebhookConfiguration>(
    admission,
    'ValidatingWebhookConfiguration',
    'validatingwebhookconfigurations',
  ),
  mutatingWebhooks: clusterKind<WebhookConfiguration>(
    admission,
    'MutatingWebhookConfiguration',
    'mutatingwebhookconfigurations',
  ),
};
