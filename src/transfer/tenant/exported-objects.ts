// Each kind of object in the API's terms. Anyone with kubectl can write what the API cannot, and each
// such thing is told to `leaveOut`.

import { isUtf8 } from 'node:buffer';
import { isHttpMethod } from '../../client/http-methods.ts';
import { environmentMarks, functionMarks } from '../../cluster/annotations.ts';
import {
  type Environment,
  type FissionFunction,
  type HttpTrigger,
  methodsOf,
  type TimeTrigger,
  weightsOf,
} from '../../cluster/fission.ts';
import { type Kind, kinds } from '../../cluster/kinds.ts';
import { labels, makerOf } from '../../cluster/markers.ts';
import type { ClusterObject, ConfigMap } from '../../cluster/objects.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import { unsupportedFields, unsupportedProblem } from '../../cluster/unsupported-fields.ts';
import type { ConfigurationField } from '../../fetcher/configuration-files.ts';
import { namesIn } from '../../functions/configuration/function-configuration.ts';
import { imageIn } from '../../functions/container-image.ts';
import { automaticName } from '../../functions/environment-service.ts';
import { pathOfTrigger } from '../../functions/routes/function-route.ts';
import { jobSettingsOf } from '../../jobs/policy.ts';
import { isRecord } from '../../lib/json.ts';
import { quote } from '../../lib/refusal.ts';
import { compileCors, corsConfigOf } from '../../router/cors.ts';
import { isPublic } from '../../router/route.ts';
import { routePrefix } from '../../tenants/logins.ts';
import { methodOf, runOptionsOf } from '../../timer/time-trigger.ts';
import { poolSizeOf, settingsOf } from '../../workloads/function-settings.ts';
import { languageOf } from '../../workloads/languages.ts';
import { memoryLimitIn } from '../../workloads/memory-limit.ts';
import { variablesOf } from '../../workloads/variables.ts';
import type {
  ExportedConfiguration,
  ExportedEnvironment,
  ExportedFunction,
  ExportedRoute,
  ExportedSchedule,
} from './format.ts';
import type { LeaveOut } from './omissions.ts';

/** Fission's CLI spells out fields that say nothing, such as `resources: {}`. */
function saysSomething(value: unknown): boolean {
  return Array.isArray(value) || isRecord(value) ? Object.values(value).some(saysSomething) : Boolean(value);
}

function leaveOutFields(leaveOut: LeaveOut, subject: string, fields: Record<string, unknown>): void {
  const set = Object.keys(fields).filter((field) => saysSomething(fields[field]));
  if (set.length > 0) leaveOut(`Of ${subject}, what the API cannot set: ${set.join(', ')}.`);
}

export function leaveOutUnsupported(
  leaveOut: LeaveOut,
  subject: string,
  kind: Kind,
  object: ClusterObject,
): void {
  const fields = unsupportedFields(kind, object);
  if (fields.length > 0) leaveOut(`Of ${subject}, what Tenantry does not support: ${fields.join(', ')}.`);
}

export function exportedConfiguration(
  field: ConfigurationField,
  { metadata: { name }, data = {}, binaryData = {} }: ConfigMap,
  leaveOut: LeaveOut,
): ExportedConfiguration {
  const encoding = field === 'secrets' ? 'base64' : 'utf8';
  const values = Object.entries(data).map(([key, value]) => ({ key, bytes: Buffer.from(value, encoding) }));
  const texts = values.filter(({ bytes }) => isUtf8(bytes));
  const binary = [
    ...values.filter((each) => !texts.includes(each)).map(({ key }) => key),
    ...Object.keys(binaryData),
  ];
  if (binary.length > 0) leaveOut(`Of ${quote(name)}, the keys that are not text: ${binary.join(', ')}.`);
  return { name, data: Object.fromEntries(texts.map(({ key, bytes }) => [key, bytes.toString()])) };
}

export function exportedEnvironment(environment: Environment, leaveOut: LeaveOut): ExportedEnvironment {
  const { metadata, spec } = environment;
  const { name } = metadata;
  const language = environmentMarks.read(environment, 'builtInHost') ? languageOf(environment) : undefined;
  const { cpu, memory, ...otherLimits } = spec.resources?.limits ?? {};
  const { containers = [], ...pod } = spec.runtime.podspec ?? {};
  const beyondImage = (container: object | null | undefined): object => ({
    ...container,
    name: '',
    image: '',
  });
  leaveOutFields(leaveOut, `the environment ${quote(name)}`, {
    'version 1': spec.version === 1,
    builder: spec.builder,
    'runtime.container': beyondImage(spec.runtime.container),
    'runtime.podspec': [pod, containers.slice(1), beyondImage(containers[0])],
    resources: [spec.resources?.requests, otherLimits],
    allowedFunctionsPerContainer: spec.allowedFunctionsPerContainer === 'infinite',
    keeparchive: spec.keeparchive,
    imagepullsecret: spec.imagepullsecret,
  });
  leaveOutUnsupported(leaveOut, `the environment ${quote(name)}`, kinds.environment, environment);
  const automatic =
    language && metadata.labels?.[labels.automatic] === 'true' && name === automaticName(language);
  return {
    name,
    ...(language ? { language } : { image: spec.runtime.image }),
    automatic: automatic || undefined,
    poolSize: poolSizeOf(environment),
    cpu,
    memory,
  };
}

/** All but its code. `exported` tells which secrets and config maps go with it. */
export function exportedSettings(
  fn: FissionFunction,
  exported: Record<ConfigurationField, readonly ExportedConfiguration[]>,
  leaveOut: LeaveOut,
): Omit<ExportedFunction, 'revisions'> {
  const { metadata, spec } = fn;
  const subject = `the function ${quote(metadata.name)}`;
  const settings = settingsOf(fn);
  const { executor } = settings;
  const strategy = spec.InvokeStrategy.ExecutionStrategy ?? {};
  const { containers: [container, ...sidecars] = [], ...pod } = spec.podspec ?? {};
  const beyondImage = [
    { ...pod, terminationGracePeriodSeconds: 0 },
    { ...container, name: '', image: '', command: [], ports: container?.ports?.slice(1) },
    sidecars,
  ];
  leaveOutFields(leaveOut, subject, {
    resources: { ...spec.resources, limits: { ...spec.resources?.limits, memory: '' } },
    podspec: executor === 'container' ? beyondImage : spec.podspec,
    SpecializationTimeout: (strategy.SpecializationTimeout ?? 0) > 120,
    hpaMetrics: strategy.hpaMetrics,
    hpaBehavior: strategy.hpaBehavior,
  });
  leaveOutUnsupported(leaveOut, subject, kinds.function, fn);
  const references = (field: ConfigurationField): string[] =>
    namesIn(fn, field).filter((name) => {
      const goesAlong = exported[field].some((each) => each.name === name);
      if (!goesAlong) leaveOut(`Of ${subject}, its use of ${quote(name)}, which the API did not make.`);
      return goesAlong;
    });
  const rollout = liveRolloutOf(fn);
  if (rollout?.canary) leaveOut(`Of ${subject}, its canary. Promote or abort that first.`);
  else if (rollout?.route || rollout?.spec.podspec || rollout?.spec.resources)
    leaveOut(`Of ${subject}, the route, image or memory of the update that is under way.`);
  const expiresAt = functionMarks.read(fn, 'expiresAt');
  const pooled = executor === 'poolmgr';
  return {
    name: metadata.name,
    ...(executor === 'container' ? imageIn(spec.podspec) : { environment: spec.environment.name }),
    executor,
    timeoutSeconds: spec.functionTimeout || undefined,
    streamSeconds: settings.streamSeconds,
    memory: memoryLimitIn(spec.resources),
    requestsPerInstance: spec.requestsPerPod || 1,
    holdsRequests: functionMarks.read(fn, 'heldRequests') === (spec.requestsPerPod || 1) || undefined,
    minInstances: settings.minInstances || undefined,
    maxInstances: (pooled ? spec.concurrency : settings.maxInstances) || undefined,
    idleSeconds: spec.idletimeout,
    onceOnly: settings.onceOnly || undefined,
    targetCpuPercent: (!pooled && strategy.TargetCPUPercent) || undefined,
    jobSettings: exportedJobSettings(fn),
    variables: variablesOf(fn),
    secrets: references('secrets'),
    configMaps: references('configmaps'),
    expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt).toISOString(),
  };
}

/** Only those that are set, and as they take effect, since kubectl can write numbers that an import would refuse. */
function exportedJobSettings(fn: FissionFunction): ExportedFunction['jobSettings'] {
  const settings = jobSettingsOf(fn);
  return Object.values(settings).some((value) => value !== undefined) ? settings : undefined;
}

export function exportedRoute(trigger: HttpTrigger, leaveOut: LeaveOut): ExportedRoute | undefined {
  const { metadata, spec } = trigger;
  const subject = `the route ${quote(metadata.name)}`;
  // Its import would be served, without the field that keeps it from that here.
  const unsupported = unsupportedProblem(kinds.httpTrigger, trigger);
  if (unsupported) return void leaveOut(`All of ${subject}. ${unsupported.problem}`);
  leaveOutUnsupported(leaveOut, subject, kinds.httpTrigger, trigger);
  const prefix = routePrefix(metadata.namespace);
  const whole = pathOfTrigger(trigger);
  const atHome = whole.startsWith(`${prefix}/`) || spec.prefix === prefix;
  if (!atHome) leaveOut(`Of ${subject}, its place outside ${prefix}/. It moves below the tenant's prefix.`);
  const path = atHome ? whole.slice(prefix.length) : whole.replace(/^\/?/, '/');
  const methods = methodsOf(trigger).filter(isHttpMethod);
  leaveOutFields(leaveOut, subject, {
    createingress: spec.createingress,
    invocationMode: spec.invocationMode,
    methods: methods.length < methodsOf(trigger).length,
  });
  const { cors, corsProblem } = compileCors(trigger);
  if (corsProblem) leaveOut(`Of ${subject}, its CORS setting, which is not valid.`);
  return {
    name: metadata.name,
    madeFor: makerOf(trigger),
    ...(spec.prefix ? { prefix: path } : { route: path }),
    keepPrefix: spec.keepPrefix || undefined,
    host: spec.host || undefined,
    methods,
    public: isPublic(trigger),
    // Spelled out, since the API fills in what is not given.
    cors: cors && { allowHeaders: [], maxAge: '', ...corsConfigOf(trigger) },
    functions: weightsOf(spec.functionref).map(([name, weight]) => ({ name, weight })),
  };
}

export function exportedSchedule(trigger: TimeTrigger, leaveOut: LeaveOut): ExportedSchedule | undefined {
  const { metadata, spec } = trigger;
  const unsupported = unsupportedProblem(kinds.timeTrigger, trigger);
  if (unsupported) return void leaveOut(`The schedule ${quote(metadata.name)}. ${unsupported.problem}`);
  const [method] = [methodOf(trigger)].filter(isHttpMethod);
  if (!method) return void leaveOut(`The schedule ${quote(metadata.name)}, whose method is unknown.`);
  const { cron, functionref, subpath = '' } = spec;
  const { maxAttempts, catchUp } = runOptionsOf(trigger);
  const options = { maxAttempts: maxAttempts > 1 ? maxAttempts : undefined, catchUp: catchUp || undefined };
  return { name: metadata.name, functionName: functionref.name, cron, method, subpath, ...options };
}
