// The settings that hold a part of a pod spec. Kubernetes drops a field that it does not know, so ours refuse it.
import * as z from 'zod';
import { parseJson } from '../lib/json.ts';
import { ownVolumes, type PartialPodSpec } from '../workloads/pods/pod-containers.ts';
import type { SettingType } from './types.ts';

const [text, flag, whole, object] = [z.string(), z.boolean(), z.int(), z.looseObject({})];
const named = z.looseObject({ name: text.min(1) });

function uniquelyNamed(taken: readonly string[] = []): z.ZodType {
  return z.array(named).superRefine((items, context) => {
    const names = [...taken, ...items.map(({ name }) => name)];
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated) context.addIssue({ code: 'custom', message: `the name ${repeated} is already in use` });
  });
}

const toleration = z.strictObject({
  key: text,
  operator: text,
  value: text,
  effect: z.enum(['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute']),
  tolerationSeconds: whole,
});

const securityContext = z.strictObject({
  runAsUser: whole.min(0),
  runAsGroup: whole.min(0),
  runAsNonRoot: flag,
  fsGroup: whole.min(0),
  fsGroupChangePolicy: text,
  supplementalGroups: z.array(whole),
  supplementalGroupsPolicy: text,
  seccompProfile: object,
  appArmorProfile: object,
  seLinuxOptions: object,
  seLinuxChangePolicy: text,
  sysctls: z.array(named),
  windowsOptions: object,
});

const fields = z.strictObject({
  activeDeadlineSeconds: whole,
  affinity: z.strictObject({ nodeAffinity: object, podAffinity: object, podAntiAffinity: object }).partial(),
  automountServiceAccountToken: flag,
  containers: uniquelyNamed(),
  dnsConfig: object,
  dnsPolicy: text,
  enableServiceLinks: flag,
  hostAliases: z.array(object),
  hostIPC: flag,
  hostNetwork: flag,
  hostPID: flag,
  hostUsers: flag,
  hostname: text,
  imagePullSecrets: z.array(named),
  initContainers: uniquelyNamed(),
  nodeName: text,
  nodeSelector: z.record(text, text),
  os: named,
  preemptionPolicy: text,
  priority: whole,
  priorityClassName: text,
  readinessGates: z.array(object),
  resourceClaims: z.array(named),
  restartPolicy: text,
  runtimeClassName: text,
  schedulerName: text,
  securityContext: securityContext.partial(),
  serviceAccountName: text,
  setHostnameAsFQDN: flag,
  shareProcessNamespace: flag,
  subdomain: text,
  terminationGracePeriodSeconds: whole,
  tolerations: z.array(toleration.partial()),
  topologySpreadConstraints: z.array(object),
  volumes: uniquelyNamed(ownVolumes),
});

export const partialPodSpec: SettingType<PartialPodSpec> = z.string().transform((json, context) => {
  const given = parseJson(json);
  const [issue] = fields.partial().safeParse(given).error?.issues ?? [];
  if (issue) {
    const where = issue.path.join('.');
    const message = given === undefined ? 'expected JSON' : `${where ? `${where}: ` : ''}${issue.message}`;
    context.addIssue({ code: 'custom', message });
  }
  return given as PartialPodSpec;
});
