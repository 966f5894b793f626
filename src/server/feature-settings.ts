// What the settings mean for each feature, in that feature's own terms.

import { pick } from '../lib/pick.ts';
import { type Config, defaultQuotaOf } from '../settings/index.ts';
import type { TenancyPolicy } from '../tenants/facts.ts';

export function tenancyPolicyOf(config: Config): Omit<TenancyPolicy, 'plans'> {
  return {
    staticNamespaces: new Set([config.resourceNamespaces ?? [], config.defaultNamespace ?? []].flat()),
    removalStrategy: config.removalStrategy,
    serverQuota: defaultQuotaOf(config),
    defaultPlan: config.defaultPlan,
  };
}

export function featureSettingsOf(config: Config) {
  const { namespace, gatewayAccount, logRetentionDays: logDays } = config;
  return {
    code: pick(config, 'maxCodeBytes', 'maxArchiveBytes', 'maxUnpackedBytes', 'maxEntries'),
    archivePruner: { intervalMs: config.pruneInterval * 60_000, graceMs: config.pruneGraceMinutes * 60_000 },
    logLines: { days: logDays, bytes: config.logBytes, bytesPerTenant: config.logBytesPerTenant },
    events: { days: config.eventRetentionDays, count: config.maxEvents },
    manager: {
      parts: {
        timeoutMs: config.partTimeoutSeconds * 1000,
        retry: { firstMs: 1000, maxMs: 30_000 },
        concurrency: 16,
      },
      healthCheckMs: config.healthCheckSeconds * 1000,
      retention: { ms: config.removedRecordSeconds * 1000, count: config.removedRecordCount },
    },
    tenants: {
      policy: tenancyPolicyOf(config),
      loginPolicy: pick(config, 'selfOnboarding', 'maxLoginTenants', 'consoleIssuer'),
      gatewayAccount: gatewayAccount ? { namespace, name: gatewayAccount } : undefined,
    },
    steps: pick(config, 'steps', 'partTimeoutSeconds'),
    executor: {
      limits: pick(
        config,
        'maxInstances',
        'instancesPerTenant',
        'queueLimit',
        'callsPerTenant',
        'instanceMemory',
      ),
    },
    builds: {
      timeoutSeconds: config.buildTimeoutSeconds,
      atOnce: { total: config.buildsAtOnce, perTenant: config.buildsPerTenant },
    },
    router: { allowUnprefixed: config.unprefixedRoutes },
    jobs: {
      atOnce: { total: config.jobsAtOnce, perTenant: config.jobsAtOncePerTenant },
      perTenant: { jobs: config.jobsPerTenant, bytes: config.jobBytesPerTenant },
      kept: { days: config.jobRetentionDays, bytesPerTenant: config.finishedJobBytesPerTenant },
    },
    telemetry: {
      usual: {
        concurrentCalls: config.callsPerTenant,
        instances: config.instancesPerTenant,
        logRetentionDays: logDays,
      },
      linesPerSecond: config.logLinesPerSecond,
      days: { logs: logDays, figures: config.figureRetentionDays, usage: config.usageRetentionDays },
    },
    webhooks: { keptDays: config.eventRetentionDays },
  };
}

export type FeatureSettings = ReturnType<typeof featureSettingsOf>;
