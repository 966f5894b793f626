import type { TenantSettings } from './tenant-settings.ts';

export const phases = ['DISCOVERED', 'REGISTERING', 'ACTIVE', 'FAILED', 'DEREGISTERING', 'REMOVED'] as const;
export type Phase = (typeof phases)[number];

export const partStates = ['PENDING', 'REGISTERING', 'ACTIVE', 'FAILED', 'DEREGISTERING', 'REMOVED'] as const;
export type PartState = (typeof partStates)[number];

export const sources = ['ENV', 'WATCHER'] as const;
export type Source = (typeof sources)[number];

/** A tenant as its subscribers see it. */
export interface Tenant extends TenantSettings {
  readonly name: string;
  /** The namespace's identity. Empty for a static namespace that does not exist yet. */
  readonly uid: string;
  /** What its history is kept under: its UID, with more after it if the namespace has outlasted a purge. */
  readonly tenancy: string;
  /** When it became a tenant. */
  readonly createdAt: number;
}

export interface Part {
  readonly name: string;
  readonly state: PartState;
  /** Tries at the current registration, repair or removal. */
  readonly attempts: number;
  readonly lastError?: string | undefined;
  readonly nextRetryAt?: number | undefined;
  readonly warnings: readonly string[];
  /** When the current registration, repair or removal began. */
  readonly startedAt?: number | undefined;
  /** How long it took, retries included, once it has ended. */
  readonly durationMs?: number | undefined;
  /** What it says that it is doing. Set exactly while its last answer was that it is still working. */
  readonly message?: string | undefined;
  /** What a durable part last confirmed: a fingerprint of the tenant's settings, `detached` or `purged`. */
  readonly applied?: string | undefined;
  readonly updatedAt: number;
}

/** One for all parts of all tenants, most of which never have any. */
export const noWarnings: readonly string[] = [];

export interface Transition {
  readonly from: Phase | undefined;
  readonly to: Phase;
  readonly at: number;
  readonly reason: string;
}

/** All that is known of one tenant at one moment. Every change makes a new value. */
export interface NamespaceRecord extends Tenant {
  readonly source: Source;
  readonly owner: string | undefined;
  readonly phase: Phase;
  /** Whether its data is deleted or on its way to that, through a purge or with its namespace. */
  readonly purged: boolean;
  /** When it is to be purged, while that can still be called off. */
  readonly purgeAt: number | undefined;
  readonly parts: readonly Part[];
  readonly lastError: string | undefined;
  readonly warnings: readonly string[];
  /** The most recent, oldest first. */
  readonly transitions: readonly Transition[];
  readonly updatedAt: number;
}

/** What the watcher has seen of a namespace. */
export interface NamespaceFacts {
  /** Empty for a static namespace that does not exist. */
  readonly uid: string;
  /** The UID unless given. */
  readonly tenancy?: string;
  readonly source: Source;
  /** `former` is one that was a tenant and is not wanted now; its record stays listed. */
  readonly standing: 'wanted' | 'former' | 'unrelated';
  /** Why it is wanted, or is not. */
  readonly reason: string;
  /** While it is Terminating: what its deletion waits for. */
  readonly terminating: string | undefined;
  readonly onboardedAt: number | undefined;
  /** For a former tenant: when it is to be purged, or that its purge is under way. */
  readonly purge?: number | 'begun' | undefined;
  /** The phase in which an earlier server left it, if that still fits its standing. */
  readonly leftAs?: { readonly phase: 'ACTIVE' | 'REMOVED'; readonly since: number } | undefined;
  readonly owner: string | undefined;
  readonly settings: TenantSettings;
  readonly warnings: readonly string[];
}

export const tenancyIn = ({ uid, tenancy = uid }: NamespaceFacts): string => tenancy;

/** Whether the tenant is being served, or on its way to that. */
export function isLive(record: NamespaceRecord): boolean {
  return record.phase !== 'DEREGISTERING' && record.phase !== 'REMOVED';
}

/** Whether its registration has had a first result. */
export function isSettled(record: NamespaceRecord): boolean {
  return record.phase !== 'DISCOVERED' && record.phase !== 'REGISTERING';
}

export function partOf(record: Pick<NamespaceRecord, 'parts'>, name: string): Part | undefined {
  return record.parts.find((part) => part.name === name);
}
