export type StringMap = Record<string, string>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
}

/** The metadata that an object's writer gives. */
export interface DraftMeta {
  name: string;
  namespace?: string;
  labels?: StringMap;
  annotations?: StringMap;
  ownerReferences?: OwnerReference[];
}

export interface NamespacedMeta extends DraftMeta {
  namespace: string;
}

export interface ObjectMeta extends DraftMeta {
  uid: string;
  resourceVersion: string;
  creationTimestamp: string;
  deletionTimestamp?: string;
}

export interface ClusterObject {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
}

export interface NamespacedObject extends ClusterObject {
  metadata: ObjectMeta & NamespacedMeta;
}

/** The UID tells a namespace from an earlier one of the same name. */
export interface NamespaceId {
  readonly name: string;
  readonly uid: string;
}

/** An object that is yet to be created. */
export type Draft<T extends ClusterObject> = Omit<T, 'metadata'> & {
  metadata: DraftMeta & Pick<T['metadata'], 'namespace'>;
};

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

export interface Namespace extends ClusterObject {
  status?: { conditions?: Condition[] };
}

export interface ServiceAccount extends NamespacedObject {
  automountServiceAccountToken?: boolean;
}

export interface Secret extends NamespacedObject {
  /** Values are base64. */
  data?: StringMap;
}

export interface ConfigMap extends NamespacedObject {
  data?: StringMap;
  /** Values are base64. */
  binaryData?: StringMap;
}

export interface ClusterRole extends ClusterObject {
  rules?: Array<{ apiGroups: string[]; resources: string[]; verbs: string[] }>;
}

/** A RoleBinding or a ClusterRoleBinding. */
export interface Binding extends ClusterObject {
  roleRef: { apiGroup: string; kind: string; name: string };
  subjects?: Array<{ kind: string; name: string; namespace?: string }>;
}

export type RoleBinding = Binding & NamespacedObject;

export interface ResourceQuota extends NamespacedObject {
  spec?: { hard?: StringMap };
  status?: { hard?: StringMap; used?: StringMap };
}

export interface LimitRange extends NamespacedObject {
  spec?: {
    limits?: Array<
      { type: string } & Partial<
        Record<'default' | 'defaultRequest' | 'min' | 'max' | 'maxLimitRequestRatio', StringMap>
      >
    >;
  };
}

export interface NetworkPolicy extends NamespacedObject {
  spec?: { podSelector: object; policyTypes: string[]; ingress?: object[]; egress?: object[] };
}

export interface EndpointSlice extends NamespacedObject {
  endpoints?: Array<{ addresses: string[]; conditions?: { ready?: boolean } }> | null;
  ports?: Array<{ port: number }> | null;
}

export interface Lease extends NamespacedObject {
  spec?: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string };
}

export interface ClusterEvent extends NamespacedObject {
  involvedObject: OwnerReference & { namespace?: string };
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
  source: { component: string };
  firstTimestamp: string;
  lastTimestamp: string;
  count: number;
}
