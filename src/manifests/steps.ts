// What comparing a manifest with the server gives.
import type { UserErrorCode } from '../lib/refusal.ts';

export type StepKind =
  'PLAN' | 'TENANT' | 'ENVIRONMENT' | 'SECRET' | 'CONFIG_MAP' | 'FUNCTION' | 'ROUTE' | 'SCHEDULE' | 'DOMAIN';

export type ContentKind = Exclude<StepKind, 'PLAN' | 'TENANT'>;

/** Each kind's key in a manifest, its name in a message, and its type in the API. */
export const contentKinds = {
  ENVIRONMENT: { section: 'environments', noun: 'environment', type: 'Environment' },
  SECRET: { section: 'secrets', noun: 'secret', type: 'Secret' },
  CONFIG_MAP: { section: 'configMaps', noun: 'config map', type: 'ConfigMap' },
  FUNCTION: { section: 'functions', noun: 'function', type: 'Function' },
  ROUTE: { section: 'routes', noun: 'route', type: 'HttpTrigger' },
  SCHEDULE: { section: 'schedules', noun: 'schedule', type: 'TimeTrigger' },
  DOMAIN: { section: 'domains', noun: 'domain', type: 'Domain' },
} as const satisfies Record<ContentKind, object>;

/** WAIT is for a change that is already under way, such as a build. Its mutation need not be sent. */
export type StepAction = 'CREATE' | 'UPDATE' | 'REVIVE' | 'DELETE' | 'DETACH' | 'WAIT';

export interface FieldChange {
  readonly field: string;
  readonly from?: string;
  readonly to?: string;
}

/** One ordinary mutation, which the caller sends, so that it is checked, limited and audited like any other. */
export interface Step {
  readonly kind: StepKind;
  readonly action: StepAction;
  readonly tenant?: string;
  readonly name: string;
  readonly changes: readonly FieldChange[];
  readonly mutation: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly needsCode?: boolean;
  readonly neededKeys?: readonly string[];
  /** What the tenant holds can be read only after this step, so its other steps come from the next comparison. */
  readonly compareAgain?: boolean;
}

export interface Finding {
  /** The keys that lead to it in the manifest. */
  readonly path: readonly string[];
  readonly message: string;
}

export interface Problem extends Finding {
  readonly code: UserErrorCode | 'FORBIDDEN';
  /** The tenant whose contents get no steps, if the manifest is sound and only that tenant's state is in the way. */
  readonly leavesOut?: string;
}

export interface Remark extends Finding {
  /** The server will still differ from the manifest after the steps, as a suspended tenant does. */
  readonly drift?: boolean;
}

export interface Difference {
  readonly steps: readonly Step[];
  readonly problems: readonly Problem[];
  readonly remarks: readonly Remark[];
  /** The functions, as `tenant/name`, whose routes were checked with a guess at their `codeStyle`. */
  readonly stylesNeeded: ReadonlySet<string>;
}
