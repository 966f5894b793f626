// The fields of Fission's objects that Tenantry knows, and what it does about any other. Those come from a newer
// Fission or from a typing mistake, and no write of ours removes one.
import { isRecord } from '../lib/json.ts';
import type {
  CanaryConfig,
  Environment,
  FissionFunction,
  HttpTrigger,
  Package,
  TimeTrigger,
} from './fission.ts';
import { ageSecondsIn, attemptsIn, destinationIn, isSet } from './invocation.ts';
import { type Kind, kinds } from './kinds.ts';
import type { ClusterObject } from './objects.ts';

/** For a field of which only some values are supported. It gives something truthy for those. */
type Reader = (value: unknown) => unknown;
/** `true` takes a value whole, as for a pod spec, which Kubernetes judges. A list has the shape of its items. */
type Shape = true | Reader | { readonly [field: string]: Shape };
/** Makes the type checker ask for every field of the type. */
type ShapeOf<T> =
  T extends ReadonlyArray<infer Item>
    ? ShapeOf<Item>
    : T extends object
      ? true | { readonly [Field in keyof T & string]: ShapeOf<NonNullable<T[Field]>> }
      : true | Reader;

const reference = { name: true, namespace: true } as const;
const archive = { type: true, literal: true, url: true, checksum: { type: true, sum: true } } as const;
const functionref = { type: true, name: true, functionweights: true } as const;

const environment: ShapeOf<Environment['spec']> = {
  version: true,
  runtime: { image: true, container: true, podspec: true },
  builder: { image: true, command: true, container: true, podspec: true },
  poolsize: true,
  resources: true,
  terminationGracePeriod: true,
  allowedFunctionsPerContainer: true,
  allowAccessToExternalNetwork: true,
  keeparchive: true,
  imagepullsecret: true,
};

const pkg: ShapeOf<Package['spec']> = {
  environment: reference,
  source: archive,
  deployment: archive,
  buildcmd: true,
};

const fn: ShapeOf<FissionFunction['spec']> = {
  environment: reference,
  package: { packageref: { ...reference, resourceversion: true }, functionName: true },
  secrets: reference,
  configmaps: reference,
  resources: true,
  InvokeStrategy: {
    StrategyType: true,
    ExecutionStrategy: {
      ExecutorType: true,
      MinScale: true,
      MaxScale: true,
      TargetCPUPercent: true,
      SpecializationTimeout: true,
      hpaMetrics: true,
      hpaBehavior: true,
    },
  },
  functionTimeout: true,
  idletimeout: true,
  concurrency: true,
  requestsPerPod: true,
  onceOnly: true,
  retainPods: true,
  podspec: true,
  invocation: {
    retry: { maxAttempts: attemptsIn },
    maxAge: ageSecondsIn,
    onSuccess: destinationIn,
    onFailure: destinationIn,
  },
};

const httpTrigger: ShapeOf<HttpTrigger['spec']> = {
  functionref,
  relativeurl: true,
  prefix: true,
  keepPrefix: true,
  methods: true,
  method: true,
  host: true,
  corsConfig: {
    allowOrigins: true,
    allowMethods: true,
    allowHeaders: true,
    exposeHeaders: true,
    allowCredentials: true,
    maxAge: true,
  },
  invocationMode: (mode) => mode === 'async',
  createingress: true,
  ingressconfig: { annotations: true, path: true, host: true, tls: true },
};

const timeTrigger: ShapeOf<TimeTrigger['spec']> = { cron: true, functionref, method: true, subpath: true };

const canaryConfig: ShapeOf<CanaryConfig['spec']> = {
  trigger: true,
  oldfunction: true,
  newfunction: true,
  weightincrement: true,
  duration: true,
  failurethreshold: true,
  failureType: true,
};

const specShapes = new Map<Kind, Shape>([
  [kinds.environment, environment],
  [kinds.package, pkg],
  [kinds.function, fn],
  [kinds.httpTrigger, httpTrigger],
  [kinds.timeTrigger, timeTrigger],
  [kinds.canaryConfig, canaryConfig],
]);

function fieldsBeyond(shape: Shape, value: unknown, path: string): string[] {
  if (shape === true || !isSet(value)) return [];
  if (typeof shape === 'function') return shape(value) ? [] : [path];
  if (Array.isArray(value)) return value.flatMap((item) => fieldsBeyond(shape, item, `${path}[]`));
  return Object.entries(isRecord(value) ? value : {}).flatMap(([field, inner]) => {
    const known = Object.hasOwn(shape, field) && shape[field];
    if (known) return fieldsBeyond(known, inner, `${path}.${field}`);
    return isSet(inner) ? `${path}.${field}` : [];
  });
}

interface WithSpec {
  readonly metadata: object;
  readonly spec?: unknown;
}

/** The paths of the fields in its spec that Tenantry does not know, such as `spec.deployment.oci`. */
export function unsupportedFields(kind: Kind<ClusterObject>, { spec }: WithSpec): string[] {
  return [...new Set(fieldsBeyond(specShapes.get(kind) ?? true, spec, 'spec'))].sort();
}

/** They only add ways to reach a route, so a route that is served without them admits nobody new. */
const safeToIgnore = /^spec\.(corsConfig\.|routeConfig$)/;

/**
 * Why a trigger or a canary config is not acted on, if a field is the cause. One that we do not know may limit
 * who can call, or name another version of the function, so we cannot go on as if it were not there.
 */
export function unsupportedProblem(
  kind: Kind<HttpTrigger | TimeTrigger | CanaryConfig>,
  object: WithSpec,
): { problem: string } | undefined {
  const fields = unsupportedFields(kind, object).filter((field) => !safeToIgnore.test(field));
  if (fields.length === 0) return undefined;
  const danger = 'which may limit who can call or which code runs';
  return { problem: `It is left alone, because Tenantry does not support ${fields.join(', ')}, ${danger}.` };
}
