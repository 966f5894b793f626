import type { QuotaResource } from '../../tenants/quota.ts';
import type { SettingType } from '../types.ts';

export interface Definition<T> {
  readonly type: SettingType<T>;
  readonly help: string;
  /** As it would be typed. A setting without one is undefined unless given. */
  readonly default?: string;
  /** `TENANTRY_` and the key in capitals, unless given. */
  readonly variable?: string;
  /** Never repeated in an error message. */
  readonly secret?: true;
  readonly quota?: QuotaResource;
  /** For a quota without a `default`. */
  readonly quotaByBackend?: { readonly embedded: string; readonly kubernetes: string };
}

export type Section = Record<string, Definition<unknown>>;
