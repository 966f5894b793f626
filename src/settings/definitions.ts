import { exposure, identity } from './sections/access.ts';
import { archives, consoleApi, storage } from './sections/archives.ts';
import { builds, functions } from './sections/functions.ts';
import { history, logs } from './sections/history.ts';
import { jobs } from './sections/jobs.ts';
import { kubernetes, replicas } from './sections/kubernetes.ts';
import { limits } from './sections/limits.ts';
import { pods } from './sections/pods.ts';
import { defaultQuota } from './sections/quota.ts';
import { sandbox } from './sections/sandbox.ts';
import { server } from './sections/server.ts';
import { steps } from './sections/steps.ts';
import { tenants } from './sections/tenants.ts';

/** Every setting, by section. The flags, `--help` and docs/reference/settings.md all come from this. */
export const sections = {
  Server: server,
  Identity: identity,
  Exposure: exposure,
  Limits: limits,
  Tenants: tenants,
  'Onboarding steps': steps,
  'Default quota': defaultQuota,
  Functions: functions,
  Jobs: jobs,
  History: history,
  Logs: logs,
  Archives: archives,
  Console: consoleApi,
  Storage: storage,
  Builds: builds,
  Sandbox: sandbox,
  Kubernetes: kubernetes,
  Replicas: replicas,
  Pods: pods,
};
