import { isDeepStrictEqual } from 'node:util';
import type { Domain } from '../cluster/annotations.ts';
import { noLimits, type TenantLimits } from './limits.ts';

/** What its platform knows a tenant by. */
export interface Profile {
  readonly displayName: string | undefined;
  /** Its namespace's labels, without those that Tenantry sets. */
  readonly labels: Readonly<Record<string, string>>;
  /** Only admins see it. */
  readonly metadata: Readonly<Record<string, unknown>> | undefined;
}

/** What a tenant may use: its plan's terms, with its own overrides. */
export interface Terms {
  /** The plan whose terms apply, and so never one that does not exist. */
  readonly plan: string | undefined;
  /** The limits of its quota, if it has one. */
  readonly quota: Readonly<Record<string, string>> | undefined;
  readonly limits: TenantLimits;
}

/** What an operator has chosen for a tenant. When it changes, every part is added again. */
export interface TenantSettings extends Profile, Terms {
  readonly suspended: boolean;
  readonly domains: readonly Domain[];
}

/** Its empty values are shared by all the tenants that have none of their own, which saves memory. */
export const blankSettings: TenantSettings = {
  displayName: undefined,
  labels: Object.freeze({}),
  metadata: undefined,
  plan: undefined,
  quota: undefined,
  limits: noLimits,
  suspended: false,
  domains: Object.freeze([]),
};

const settingNames = Object.keys(blankSettings) as Array<keyof TenantSettings>;

/** The settings alone, with the blank value for each that is missing. */
export function settingsIn(source: Partial<TenantSettings>): TenantSettings {
  const { displayName, metadata, plan, quota, suspended = false } = source;
  const { labels = blankSettings.labels, limits = noLimits, domains = blankSettings.domains } = source;
  return { displayName, labels, metadata, plan, quota, limits, suspended, domains };
}

export function sameSettings(a: TenantSettings, b: TenantSettings): boolean {
  return settingNames.every((name) => a[name] === b[name] || isDeepStrictEqual(a[name], b[name]));
}
