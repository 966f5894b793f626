// The fission.io/v1 objects, with Fission's own spelling. Anyone with kubectl can write them, so
// whatever the CRDs do not require is optional here.
import type { V1Container, V1PodSpec, V1ResourceRequirements } from '@kubernetes/client-node';
import type { NamespacedObject, StringMap } from './objects.ts';

/** The ServiceAccounts in each tenant that function pods and build pods run as. */
export const fetcherAccount = 'fission-fetcher';
export const builderAccount = 'fission-builder';

export interface Reference {
  name: string;
  namespace: string;
}

export interface Environment extends NamespacedObject {
  spec: {
    version: number;
    runtime: { image: string; container?: Partial<V1Container> | null; podspec?: V1PodSpec | null };
    builder?: {
      image?: string;
      command?: string;
      container?: Partial<V1Container> | null;
      podspec?: V1PodSpec | null;
    } | null;
    poolsize?: number;
    resources?: V1ResourceRequirements;
    terminationGracePeriod?: number;
    allowedFunctionsPerContainer?: string;
    /** Only for Fission's Istio mode. */
    allowAccessToExternalNetwork?: boolean;
    keeparchive?: boolean;
    imagepullsecret?: string;
  };
}

export interface Archive {
  type?: string;
  /** Base64. */
  literal?: string;
  url?: string;
  checksum?: { type?: string; sum?: string };
}

export interface Package extends NamespacedObject {
  spec: { environment: Reference; source?: Archive; deployment?: Archive; buildcmd?: string };
  status?: { buildstatus?: string; buildlog?: string; lastUpdateTimestamp?: string | null };
}

export interface ExecutionStrategy {
  ExecutorType?: string;
  MinScale?: number;
  MaxScale?: number;
  TargetCPUPercent?: number;
  SpecializationTimeout?: number;
  hpaMetrics?: object[] | null;
  hpaBehavior?: object | null;
}

export interface FissionFunction extends NamespacedObject {
  spec: {
    environment: Reference;
    package: { packageref?: Partial<Reference> & { resourceversion?: string }; functionName?: string };
    secrets?: Reference[] | null;
    configmaps?: Reference[] | null;
    resources?: V1ResourceRequirements;
    InvokeStrategy: { StrategyType?: string; ExecutionStrategy?: ExecutionStrategy };
    functionTimeout?: number;
    idletimeout?: number;
    concurrency?: number;
    requestsPerPod?: number;
    onceOnly?: boolean;
    retainPods?: number;
    podspec?: V1PodSpec | null;
    /** Only a newer Fission has it. `invocation.ts` reads its values. */
    invocation?: {
      retry?: { maxAttempts?: unknown } | null;
      maxAge?: unknown;
      onSuccess?: unknown;
      onFailure?: unknown;
    } | null;
  };
}

export interface FunctionReference {
  type: string;
  name: string;
  functionweights?: Record<string, number> | null;
}

/** Only a newer Fission has it. The CRD of 1.22 drops it. */
export interface CorsConfig {
  allowOrigins?: readonly string[];
  allowMethods?: readonly string[];
  allowHeaders?: readonly string[];
  exposeHeaders?: readonly string[];
  allowCredentials?: boolean;
  /** One of Go's durations. */
  maxAge?: string;
}

export interface HttpTrigger extends NamespacedObject {
  spec: {
    functionref: FunctionReference;
    relativeurl?: string;
    prefix?: string | null;
    keepPrefix?: boolean;
    methods?: string[] | null;
    method?: string;
    host?: string;
    corsConfig?: CorsConfig | null;
    /** Only a newer Fission has it. With `async`, every request becomes a job. */
    invocationMode?: string;
    createingress?: boolean;
    ingressconfig?: { annotations?: StringMap | null; path?: string; host?: string; tls?: string };
  };
}

export interface TimeTrigger extends NamespacedObject {
  spec: { cron: string; functionref: FunctionReference; method?: string; subpath?: string };
}

export interface CanaryConfig extends NamespacedObject {
  spec: {
    trigger: string;
    oldfunction: string;
    newfunction: string;
    weightincrement?: number;
    duration?: string;
    failurethreshold?: number;
    /** Fission ignores it too. */
    failureType?: string;
  };
  /** `pending`, `succeeded`, `failed` or `aborted`. */
  status?: { status?: string };
}

/** Fission runs no other, not even one whose status is empty. */
export const isPending = ({ status }: CanaryConfig): boolean => status?.status === 'pending';

/** The functions that a trigger calls, each with its share of the calls. */
export function weightsOf(reference: FunctionReference): Array<[name: string, weight: number]> {
  return reference.type === 'function-weights'
    ? Object.entries(reference.functionweights ?? {})
    : [[reference.name, 100]];
}

export function methodsOf({ spec }: Pick<HttpTrigger, 'spec'>): string[] {
  const methods = [...(spec.methods ?? []), ...(spec.method ? [spec.method] : [])];
  return [...new Set(methods.map((method) => method.toUpperCase()))];
}
