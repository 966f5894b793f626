import { isDeepStrictEqual } from 'node:util';
import { namespaceMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import { kinds } from '../cluster/kinds.ts';
import { labels } from '../cluster/markers.ts';
import type { Namespace, StringMap } from '../cluster/objects.ts';
import type { Clock } from '../lib/clock.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { quote, refusal } from '../lib/refusal.ts';
import { isBeingPurged, type TenancyPolicy } from './facts.ts';
import { type Login, namespaceOfLogin, ownerMarks, ownerOf } from './logins.ts';
import type { NamespaceManager } from './manager.ts';
import {
  consoleLabel,
  type NamespaceWriter,
  noSuchTenant,
  patchFor,
  requireTenancy,
  waitMs,
} from './namespace-writer.ts';
import { checkOnboarding, type OnboardingInput } from './onboarding-input.ts';
import type { OwnSecrets } from './own-secrets.ts';
import type { Plans } from './plans/plans.ts';
import { explainPolicyDenial } from './policy-denial.ts';
import { isLive, type NamespaceRecord } from './record.ts';
import type { RecordFeed } from './record-feed.ts';
import { editFor } from './setting-changes.ts';

export interface OnboardingDeps {
  readonly clock: Clock;
  readonly cluster: CachedCluster;
  readonly manager: NamespaceManager;
  readonly policy: TenancyPolicy;
  readonly ownNamespace: string;
  readonly plans: Plans;
  readonly feed: RecordFeed;
  /** Why the router could not give this namespace its host or its prefix, if it could not. */
  readonly nameConflict: (namespace: string) => string | undefined;
}

export type OnboardingOutcome = 'CREATED' | 'ADOPTED' | 'REVIVED' | 'UPDATED' | 'UNCHANGED';

export interface Onboarded {
  readonly record: NamespaceRecord;
  readonly outcome: OnboardingOutcome;
}

interface Written {
  readonly namespace: Namespace;
  readonly outcome: OnboardingOutcome;
}

/** Each takes a connection of its own, and a batch's thousand handshakes at once would outlast their deadlines. */
const writesAtOnce = 32;
/** Whom the timeline credits with a login's own tenant. A demo login's name is its credential. */
const bySignIn = 'sign-in';

const whyNotNew = {
  wanted: 'is a tenant already.',
  former: 'is a retired tenant whose data is kept. Purge it first, or choose another name.',
  // Its Secrets cannot be seen from outside, and a tenant's functions could mount them.
  unrelated: "is a namespace that exists, and may hold someone else's data. Choose another name.",
};

const expectedStandings = { LIVE: 'wanted', RETIRED: 'former', NAMESPACE: 'unrelated' };

const whatItIs = {
  wanted: 'a live tenant',
  former: 'a retired tenant',
  unrelated: 'a namespace that is not a tenant',
};

/** Makes namespaces tenants. */
export class Onboarding {
  readonly #deps: OnboardingDeps;
  readonly #writer: NamespaceWriter;
  readonly #tombstones: OwnSecrets<Login>;
  readonly #lanes = new KeyedLock();
  #writes = 0;

  constructor(deps: OnboardingDeps, writer: NamespaceWriter, tombstones: OwnSecrets<Login>) {
    this.#deps = deps;
    this.#writer = writer;
    this.#tombstones = tombstones;
  }

  /** Creates or labels the namespace. With `wait`, resolves once the tenant is ACTIVE or FAILED. */
  async onboard(input: OnboardingInput, wait: boolean, by: string): Promise<Onboarded> {
    const { ownNamespace, feed, plans, manager } = this.#deps;
    checkOnboarding(input, ownNamespace);
    return feed.creditingOnboarding(input.name, by, async () => {
      const { namespace, outcome } = await plans.assigning(input.plan || undefined, 'plan', () =>
        this.#writer.change(input.name, by, (found) => this.#write(found, input)),
      );
      if (outcome === 'UPDATED') await manager.caughtUp(input.name, waitMs);
      // Not the phase alone: a static tenant that was missing stays FAILED, with no error, while it registers.
      const hasResult = ({ phase, lastError }: NamespaceRecord): boolean =>
        phase === 'ACTIVE' || (phase === 'FAILED' && lastError !== undefined);
      const record = await this.#writer.recordOf(
        namespace,
        (each) => isLive(each) && (!wait || hasResult(each)),
      );
      return { record, outcome };
    });
  }

  /** Refuses as `onboard` would for this name, whatever its settings, if the namespace is as given. */
  checkName(name: string, found: Namespace | undefined): void {
    checkOnboarding({ name }, this.#deps.ownNamespace);
    requireNotBeingDeleted(found);
    this.#requireRoutableName(name);
  }

  /** A login's new namespace, or whatever proves to have that name already. */
  createFor(owner: Login): Promise<Namespace> {
    const name = namespaceOfLogin(owner);
    return this.#writer.change(name, bySignIn, async (found) => found ?? this.#create({ name, owner }));
  }

  /** Gives the namespace to the login, provided that it is a tenant and has no owner. */
  claim({ metadata: { name } }: Namespace, login: Login): Promise<Namespace> {
    return this.#writer.change(name, bySignIn, async (found) => {
      if (!found) throw noSuchTenant(name, 'name');
      if (ownerOf(found) || this.#writer.standingOf(found) === 'unrelated') return found;
      return this.#writer.patch(found, { marks: ownerMarks(login) });
    });
  }

  async #write(found: Namespace | undefined, input: OnboardingInput): Promise<Written> {
    requireNotBeingDeleted(found);
    requireTenancy(found, input);
    this.#requireExpected(found, input);
    const owner = input.owner ?? this.#tombstones.get(input.name);
    const write = async (): Promise<Written> =>
      found
        ? this.#label(found, input)
        : { namespace: await this.#create({ ...input, owner }), outcome: 'CREATED' };
    const written = await this.#lanes
      .run(String(this.#writes++ % writesAtOnce), write)
      .catch(explainPolicyDenial);
    await this.#tombstones.delete(input.name);
    return written;
  }

  #requireExpected(found: Namespace | undefined, { name, expect }: OnboardingInput): void {
    const isStatic = this.#deps.policy.staticNamespaces.has(name);
    const standing = found ? this.#writer.standingOf(found) : isStatic && 'wanted';
    if (expect === 'NEW' && standing)
      throw refusal('ALREADY_EXISTS', `${quote(name)} ${whyNotNew[standing]}`, 'name');
    if (!expect || expect === 'NEW') return;
    if (!standing)
      throw refusal('NOT_FOUND', `There is no tenant or namespace named ${quote(name)}.`, 'name');
    if (expect !== 'EXISTING' && standing !== expectedStandings[expect])
      throw refusal('CONFLICT', `${quote(name)} is ${whatItIs[standing]}, so nothing was changed.`, 'name');
  }

  #create(input: OnboardingInput): Promise<Namespace> {
    const { name, owner } = input;
    this.#requireRoutableName(name);
    const edit = editFor(undefined, input);
    const patch = patchFor({
      labels: { ...edit.labels, ...(owner && { [labels.console]: consoleLabel }), [labels.managed]: 'true' },
      marks: { ...edit.marks, ...ownerMarks(owner), created: true, onboarded: this.#deps.clock.now() },
    });
    return this.#deps.cluster.create(kinds.namespace, {
      metadata: { name, labels: withoutNulls(patch.labels), annotations: withoutNulls(patch.annotations) },
    });
  }

  async #label(found: Namespace, input: OnboardingInput): Promise<Written> {
    const { name, owner } = input;
    const standing = this.#writer.standingOf(found);
    if (standing !== 'wanted') this.#requireRoutableName(name);
    if (owner && (ownerOf(found) ?? owner).issuer !== owner.issuer)
      throw refusal('CONFLICT', `${quote(name)} belongs to a login of another issuer.`, 'owner');
    const edit = editFor(found, input);
    const namespace = await this.#writer.patch(found, {
      labels: { ...edit.labels, [labels.managed]: 'true' },
      marks: {
        ...edit.marks,
        ...ownerMarks(owner),
        onboarded: namespaceMarks.read(found, 'onboarded') ?? this.#deps.clock.now(),
        detached: null,
        purgeAt: null,
        // Its retirement freed them, even if the annotation has yet to follow.
        domains: standing === 'former' ? null : undefined,
      },
    });
    if (standing !== 'wanted') return { namespace, outcome: standing === 'former' ? 'REVIVED' : 'ADOPTED' };
    return {
      namespace,
      outcome: isDeepStrictEqual(chosenIn(found), chosenIn(namespace)) ? 'UNCHANGED' : 'UPDATED',
    };
  }

  #requireRoutableName(name: string): void {
    const conflict = this.#deps.nameConflict(name);
    if (conflict) throw refusal('CONFLICT', conflict, 'name');
  }
}

function requireNotBeingDeleted(found: Namespace | undefined): void {
  if (!found || !(found.metadata.deletionTimestamp || isBeingPurged(found))) return;
  const message = `${quote(found.metadata.name)} is still being deleted. Onboard it again once it is gone.`;
  throw refusal('CONFLICT', message, 'name');
}

/** All that an onboarding's input can change. */
function chosenIn(namespace: Namespace): unknown[] {
  const { [labels.managed]: _, ...others } = namespace.metadata.labels ?? {};
  const marks = ['displayName', 'metadata', 'quota', 'limits', 'manifest'] as const;
  return [others, ownerOf(namespace), ...marks.map((name) => namespaceMarks.read(namespace, name))];
}

function withoutNulls(patch: Readonly<Record<string, string | null>>): StringMap {
  return Object.fromEntries(
    Object.entries(patch).filter((entry): entry is [string, string] => entry[1] !== null),
  );
}
