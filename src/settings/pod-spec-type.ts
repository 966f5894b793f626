// The settings that hold a part of a pod spec. Kubernetes drops a field that it does not know, so ours refuse it.
import * as z from 'zod';
import { parseJson } from '../lib/json.ts';
import { ownVolumes, type PartialPodSpec } from '../workloads/pods/pod-containers.ts';
import type { SettingType } from './types.ts';

const [text, flag, whole, object] = [z.string(), z.boolean(), z.int(), z.looseObject({})];
const named = z.looseObject({ name: text.min(1) });

/** Kubernetes takes an empty text for a field that is not set. */
const oneOf = (...values: string[]) => z.enum(['', ...values], `expected one of: ${values.join(', ')}`);
/** An object of which only these fields are checked. */
const having = (shape: z.ZodRawShape) => z.looseObject(shape).partial();

function uniquelyNamed(item: z.ZodType<{ name: string }>, taken: readonly string[] = []): z.ZodType {
  return z.array(item).superRefine((items, context) => {
    const names = [...taken, ...items.map(({ name }) => name)];
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated) context.addIssue({ code: 'custom', message: `the name ${repeated} is already in use` });
  });
}

const profile = having({ type: oneOf('RuntimeDefault', 'Localhost', 'Unconfined') });

const container = named.extend({
  imagePullPolicy: oneOf('Always', 'IfNotPresent', 'Never').optional(),
  terminationMessagePolicy: oneOf('File', 'FallbackToLogsOnError').optional(),
  ports: z.array(having({ protocol: oneOf('TCP', 'UDP', 'SCTP') })).optional(),
  volumeMounts: z
    .array(having({ mountPropagation: oneOf('None', 'HostToContainer', 'Bidirectional') }))
    .optional(),
  securityContext: having({ seccompProfile: profile, appArmorProfile: profile }).optional(),
});

const requirements = (...more: string[]) =>
  z.array(having({ operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist', ...more) }));
const labelSelector = having({ matchExpressions: requirements() });
const nodeTerm = having({ matchExpressions: requirements('Gt', 'Lt'), matchFields: requirements() });
const podTerm = having({ labelSelector, namespaceSelector: labelSelector });

const nodeAffinity = z
  .strictObject({
    requiredDuringSchedulingIgnoredDuringExecution: having({ nodeSelectorTerms: z.array(nodeTerm) }),
    preferredDuringSchedulingIgnoredDuringExecution: z.array(having({ preference: nodeTerm })),
  })
  .partial();

const podAffinity = z
  .strictObject({
    requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm),
    preferredDuringSchedulingIgnoredDuringExecution: z.array(having({ podAffinityTerm: podTerm })),
  })
  .partial();

const spreadConstraint = having({
  whenUnsatisfiable: oneOf('DoNotSchedule', 'ScheduleAnyway'),
  nodeAffinityPolicy: oneOf('Honor', 'Ignore'),
  nodeTaintsPolicy: oneOf('Honor', 'Ignore'),
  labelSelector,
});

const toleration = z.strictObject({
  key: text,
  operator: oneOf('Equal', 'Exists', 'Gt', 'Lt'),
  value: text,
  effect: oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute'),
  tolerationSeconds: whole,
});

const securityContext = z.strictObject({
  runAsUser: whole.min(0),
  runAsGroup: whole.min(0),
  runAsNonRoot: flag,
  fsGroup: whole.min(0),
  fsGroupChangePolicy: oneOf('Always', 'OnRootMismatch'),
  supplementalGroups: z.array(whole),
  supplementalGroupsPolicy: oneOf('Merge', 'Strict'),
  seccompProfile: profile,
  appArmorProfile: profile,
  seLinuxOptions: object,
  seLinuxChangePolicy: oneOf('MountOption', 'Recursive'),
  sysctls: z.array(named),
  windowsOptions: object,
});

/** Without `restartPolicy` and `activeDeadlineSeconds`, since pools and builds each work with only our own. */
const fields = z.strictObject({
  affinity: z.strictObject({ nodeAffinity, podAffinity, podAntiAffinity: podAffinity }).partial(),
  automountServiceAccountToken: flag,
  containers: uniquelyNamed(container),
  dnsConfig: object,
  dnsPolicy: oneOf('ClusterFirst', 'ClusterFirstWithHostNet', 'Default', 'None'),
  enableServiceLinks: flag,
  hostAliases: z.array(object),
  hostIPC: flag,
  hostNetwork: flag,
  hostPID: flag,
  hostUsers: flag,
  hostname: text,
  imagePullSecrets: z.array(named),
  initContainers: uniquelyNamed(container),
  nodeName: text,
  nodeSelector: z.record(text, text),
  os: z.strictObject({ name: oneOf('linux', 'windows') }),
  preemptionPolicy: oneOf('PreemptLowerPriority', 'Never'),
  priority: whole,
  priorityClassName: text,
  readinessGates: z.array(object),
  resourceClaims: z.array(named),
  runtimeClassName: text,
  schedulerName: text,
  securityContext: securityContext.partial(),
  serviceAccountName: text,
  setHostnameAsFQDN: flag,
  shareProcessNamespace: flag,
  subdomain: text,
  terminationGracePeriodSeconds: whole,
  tolerations: z.array(toleration.partial()),
  topologySpreadConstraints: z.array(spreadConstraint),
  volumes: uniquelyNamed(named, ownVolumes),
});

/** The chart's schema is generated from this. */
export const podSpecShape = fields.partial();

export const partialPodSpec: SettingType<PartialPodSpec> = z.string().transform((json, context) => {
  const given = parseJson(json);
  const [issue] = podSpecShape.safeParse(given).error?.issues ?? [];
  if (issue) {
    const where = issue.path.join('.');
    const message = given === undefined ? 'expected JSON' : `${where ? `${where}: ` : ''}${issue.message}`;
    context.addIssue({ code: 'custom', message });
  }
  return given as PartialPodSpec;
});
