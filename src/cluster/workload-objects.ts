// The kinds that only a real cluster acts on, with as much of each as we read or write.
import type { V1PodSpec } from '@kubernetes/client-node';
import type { Condition, NamespacedObject, StringMap } from './objects.ts';

export interface ContainerState {
  waiting?: { reason?: string; message?: string };
  running?: object;
  terminated?: { containerID?: string; exitCode: number; reason?: string; message?: string };
}

export interface ContainerStatus {
  name: string;
  image: string;
  restartCount: number;
  containerID?: string;
  started?: boolean;
  state?: ContainerState;
  lastState?: ContainerState;
}

export interface Pod extends NamespacedObject {
  /** The caches keep only its containers' limits. */
  spec?: V1PodSpec;
  status?: {
    phase?: string;
    reason?: string;
    message?: string;
    hostIP?: string;
    podIP?: string;
    podIPs?: Array<{ ip: string }>;
    conditions?: Array<Condition & { lastTransitionTime?: string }>;
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  };
}

export interface PodTemplate {
  metadata: { labels: StringMap; annotations: StringMap };
  spec: V1PodSpec;
}

export interface DeploymentStrategy {
  type: string;
  rollingUpdate?: { maxSurge?: number | string; maxUnavailable: number | string };
}

export interface Deployment extends NamespacedObject {
  spec: {
    replicas: number;
    selector?: { matchLabels: StringMap };
    strategy?: DeploymentStrategy;
    revisionHistoryLimit?: number;
    template?: PodTemplate;
  };
  status?: { conditions?: Condition[] };
}

/** A Service, an autoscaler or an Ingress: written whole, and never read. */
export interface OpaqueObject extends NamespacedObject {
  spec?: object;
}
