import type {
  CanaryConfig,
  Environment,
  FissionFunction,
  HttpTrigger,
  Package,
  TimeTrigger,
} from './fission.ts';
import type {
  Binding,
  ClusterEvent,
  ClusterObject,
  ClusterRole,
  ConfigMap,
  EndpointSlice,
  Lease,
  LimitRange,
  Namespace,
  NamespacedObject,
  NetworkPolicy,
  ResourceQuota,
  RoleBinding,
  Secret,
  ServiceAccount,
} from './objects.ts';
import type { Deployment, OpaqueObject, Pod } from './workload-objects.ts';

export interface Kind<T extends ClusterObject = ClusterObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** The plural with its API group, as kubectl and quotas name it: `functions.fission.io`. */
  readonly resource: string;
  readonly namespaced: boolean;
  /** Only carries the object type; never set. */
  readonly shape?: T;
}

export function kind<T extends ClusterObject>(apiVersion: string, name: string, plural: string): Kind<T> {
  const group = apiVersion.includes('/') ? `.${apiVersion.split('/')[0]}` : '';
  return { apiVersion, kind: name, plural, resource: plural + group, namespaced: true };
}

export function clusterKind<T extends ClusterObject>(
  apiVersion: string,
  name: string,
  plural: string,
): Kind<T> {
  return { ...kind<T>(apiVersion, name, plural), namespaced: false };
}

const rbac = 'rbac.authorization.k8s.io/v1';
export const fissionApi = 'fission.io/v1';

export const kinds = {
  namespace: clusterKind<Namespace>('v1', 'Namespace', 'namespaces'),
  serviceAccount: kind<ServiceAccount>('v1', 'ServiceAccount', 'serviceaccounts'),
  secret: kind<Secret>('v1', 'Secret', 'secrets'),
  configMap: kind<ConfigMap>('v1', 'ConfigMap', 'configmaps'),
  event: kind<ClusterEvent>('v1', 'Event', 'events'),
  resourceQuota: kind<ResourceQuota>('v1', 'ResourceQuota', 'resourcequotas'),
  limitRange: kind<LimitRange>('v1', 'LimitRange', 'limitranges'),
  endpointSlice: kind<EndpointSlice>('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices'),
  networkPolicy: kind<NetworkPolicy>('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies'),
  clusterRole: clusterKind<ClusterRole>(rbac, 'ClusterRole', 'clusterroles'),
  roleBinding: kind<RoleBinding>(rbac, 'RoleBinding', 'rolebindings'),
  clusterRoleBinding: clusterKind<Binding>(rbac, 'ClusterRoleBinding', 'clusterrolebindings'),
  lease: kind<Lease>('coordination.k8s.io/v1', 'Lease', 'leases'),
  environment: kind<Environment>(fissionApi, 'Environment', 'environments'),
  package: kind<Package>(fissionApi, 'Package', 'packages'),
  function: kind<FissionFunction>(fissionApi, 'Function', 'functions'),
  httpTrigger: kind<HttpTrigger>(fissionApi, 'HTTPTrigger', 'httptriggers'),
  timeTrigger: kind<TimeTrigger>(fissionApi, 'TimeTrigger', 'timetriggers'),
  /** A cluster has it only if Fission's own CRDs are installed. */
  canaryConfig: kind<CanaryConfig>(fissionApi, 'CanaryConfig', 'canaryconfigs'),
  pod: kind<Pod>('v1', 'Pod', 'pods'),
  service: kind<OpaqueObject>('v1', 'Service', 'services'),
  deployment: kind<Deployment>('apps/v1', 'Deployment', 'deployments'),
  autoscaler: kind<OpaqueObject>('autoscaling/v2', 'HorizontalPodAutoscaler', 'horizontalpodautoscalers'),
  ingress: kind<OpaqueObject>('networking.k8s.io/v1', 'Ingress', 'ingresses'),
} as const;

/** By the field of a Function that names them. */
export const configurationKinds: Record<'secrets' | 'configmaps', Kind<ConfigMap>> = {
  secrets: kinds.secret,
  configmaps: kinds.configMap,
};

/** Kinds that a cluster has only if Fission's own CRDs are installed. Tenantry does not act on them. */
export const unsupportedFissionKinds: ReadonlyArray<Kind<NamespacedObject>> = [
  kind(fissionApi, 'KubernetesWatchTrigger', 'kuberneteswatchtriggers'),
  kind(fissionApi, 'MessageQueueTrigger', 'messagequeuetriggers'),
];
