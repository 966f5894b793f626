// What becomes of each of Fission's objects under Tenantry, once every step of the switch is done.

import { buildEnvironmentOf } from '../builder/package-build.ts';
import { functionMarks, httpTriggerMarks, namespaceMarks } from '../cluster/annotations.ts';
import type { Cache } from '../cluster/cache.ts';
import {
  builderAccount,
  type Environment,
  type FissionFunction,
  type HttpTrigger,
  isPending,
  type Package,
  weightsOf,
} from '../cluster/fission.ts';
import { destinationIn } from '../cluster/invocation.ts';
import type { Namespace, NamespacedObject } from '../cluster/objects.ts';
import { hasContent, isBuilding, isRunnable, whyLeftAlone } from '../cluster/packages.ts';
import { unsupportedFields } from '../cluster/unsupported-fields.ts';
import { Resolver } from '../executor/resolver.ts';
import { triggersOf } from '../functions/routes/function-route.ts';
import { jobPolicyOf } from '../jobs/policy.ts';
import type { Basics } from '../lib/index.ts';
import { quote } from '../lib/refusal.ts';
import { compileCors } from '../router/cors.ts';
import { Router } from '../router/index.ts';
import { isPublic } from '../router/route.ts';
import { tenantHostsOf } from '../server/origins.ts';
import type { Tenant } from '../tenants/record.ts';
import { blankSettings } from '../tenants/tenant-settings.ts';
import { scheduleOf } from '../timer/time-trigger.ts';
import { planOf } from '../triggers/canary-configs/plan.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import { privilegedFields } from '../workloads/pods/privileges.ts';
import { namespacesToMove } from './namespaces.ts';
import { componentNamed, type Survey, variablesOf } from './survey.ts';

export interface Finding {
  readonly kind: string;
  /** Null for an object that is in none. */
  readonly namespace: string | null;
  readonly name: string;
  readonly verdict: 'works' | 'differs' | 'fails';
  readonly reason: string | null;
}

/** Whatever is not text stands for "nothing to say". */
type Reason = string | false | undefined;
interface Judgement {
  readonly fails?: Reason;
  readonly differs?: Reason[];
}

const problemIn = (result: object): Reason => 'problem' in result && String(result.problem);

export async function findingsOf(basics: Basics, survey: Survey): Promise<Finding[]> {
  const { cluster, caches, canaryConfigs, config } = survey;
  const all = namespacesToMove(survey);
  const retired = all.filter(({ standing }) => standing === 'retired').map(({ namespace }) => namespace);
  const moving = all.filter(({ standing }) => standing !== 'retired').map(({ namespace }) => namespace);
  const hosts = tenantHostsOf(config);
  const router = new Router(basics, { cluster, caches, allowUnprefixed: config.unprefixedRoutes, hosts });
  // A tenant with no object of Fission's still owns its route prefix.
  const served = caches.namespaces.all().filter((each) => namespaceMarks.read(each, 'phase') === 'ACTIVE');
  for (const namespace of new Set([...moving, ...served]))
    await router.add(tenantIn(namespace, basics.clock.now()));
  const judge = new Judge(survey, router);

  const judged = <T extends NamespacedObject>(
    cache: Cache<T>,
    judgementOf: (object: T) => Judgement,
  ): Finding[] =>
    moving
      .flatMap(({ metadata }) => cache.in(metadata.name))
      .map((object) => {
        const { fails, differs = [] } = judgementOf(object);
        const ignored = unsupportedFields(cache.kind, object).join(', ');
        return findingOf(object, { fails, differs: [ignored && `Tenantry ignores ${ignored}.`, ...differs] });
      });
  const storageServices = survey.storageServices.length > 1 ? survey.storageServices : [];
  return [
    ...judged(caches.environments, (environment) => judge.environment(environment)),
    ...judged(caches.packages, (pkg) => judge.package(pkg)),
    ...judged(caches.functions, (fn) => judge.function(fn)),
    ...judged(caches.httpTriggers, (trigger) => judge.httpTrigger(trigger)),
    ...judged(caches.timeTriggers, (trigger) => ({
      fails:
        problemIn(scheduleOf(caches, trigger)) ||
        judge.targetProblem(trigger.metadata.namespace, [trigger.spec.functionref.name]) ||
        judge.reportOn(trigger),
    })),
    ...judged(canaryConfigs, (each) => ({
      fails: isPending(each) && (problemIn(planOf(caches, canaryConfigs, each)) || judge.reportOn(each)),
    })),
    ...survey.unsupported.map((each) => findingOf(each, { fails: 'Tenantry does not act on this kind.' })),
    ...retired.map((each) =>
      findingOf(each, { differs: ['It is a retired tenant, so its objects are not served.'] }),
    ),
    ...storageServices.map((each) =>
      findingOf(each, {
        fails: "Fission's CLI cannot upload while several Services are labelled application=fission-storage.",
      }),
    ),
  ];
}

function findingOf(
  { kind = '', metadata }: Namespace | NamespacedObject,
  { fails, differs = [] }: Judgement,
): Finding {
  const reason = fails || differs.filter(Boolean).join(' ') || null;
  const verdict = fails ? 'fails' : reason ? 'differs' : 'works';
  return { kind, namespace: metadata.namespace ?? null, name: metadata.name, verdict, reason };
}

function tenantIn(namespace: Namespace, now: number): Tenant {
  const { name, uid } = namespace.metadata;
  const createdAt = namespaceMarks.read(namespace, 'onboarded') ?? now;
  return { name, uid, tenancy: uid, createdAt, ...blankSettings };
}

class Judge {
  readonly #survey: Survey;
  readonly #router: Router;
  readonly #resolver: Resolver;
  readonly #routerAsksForToken: boolean;

  constructor(survey: Survey, router: Router) {
    const theirs = componentNamed(survey, 'router');
    this.#survey = survey;
    this.#router = router;
    this.#resolver = new Resolver(survey.caches);
    this.#routerAsksForToken = theirs !== undefined && 'JWT_SIGNING_KEY' in variablesOf(theirs);
  }

  environment(environment: Environment): Judgement {
    const isShared = environment.spec.allowedFunctionsPerContainer === 'infinite';
    return {
      fails:
        this.#runtimeProblem(environment) || this.#builderProblem(environment) || this.reportOn(environment),
      differs: [isShared && 'Each function gets pods of its own, although it asks for shared ones.'],
    };
  }

  package(pkg: Package): Judgement {
    const leftAlone = whyLeftAlone(pkg);
    const environment =
      !leftAlone && hasContent(pkg.spec.source) && buildEnvironmentOf(this.#survey.caches, pkg);
    const cause = leftAlone
      ? `${leftAlone}.`
      : environment && ('problem' in environment ? environment.problem : this.#builderProblem(environment));
    if (isRunnable(pkg)) return { differs: [cause && `It cannot be built again. ${cause}`] };
    return {
      fails: cause || (!isBuilding(pkg) && (environment ? 'Its build has failed.' : 'It has no code.')),
    };
  }

  function(fn: FissionFunction): Judgement {
    const report = this.reportOn(fn);
    const stillServes = functionMarks.read(fn, 'stillServes');
    return {
      fails: this.#specProblem(fn) || (!stillServes && report),
      differs: [report, ...this.#jobDifferences(fn)],
    };
  }

  /** Only `spec.invocation` shows that a function is called asynchronously under Fission. */
  #jobDifferences(fn: FissionFunction): Reason[] {
    const { invocation } = fn.spec;
    if (!invocation) return [];
    const hasPublicCallers = triggersOf(this.#survey.caches, fn).some(
      (trigger) => isPublic(trigger) && trigger.spec.invocationMode !== 'async',
    );
    return [
      [invocation.onSuccess, invocation.onFailure].some(destinationIn) &&
        "Its destinations are sent Tenantry's report of a job, which has other fields than Fission's.",
      hasPublicCallers &&
        !jobPolicyOf(fn).allowPublic &&
        `Its public routes refuse X-Fission-Invoke-Mode: async until you annotate it with ${functionMarks.fields.jobs.key}='{"allowPublic":true}'.`,
    ];
  }

  #specProblem(fn: FissionFunction): Reason {
    const resolved = this.#resolver.resolve({ name: fn.metadata.namespace, uid: '' }, fn);
    if (!('problem' in resolved)) {
      const isImage = settingsOf(fn).executor === 'container';
      return isImage
        ? this.#privilegeProblem(fn.spec.podspec, undefined, this.#survey.config.runtimePodSpec)
        : resolved.environment && this.#runtimeProblem(resolved.environment);
    }
    // The rest of the problem is the log of a build.
    return !resolved.building && resolved.problem.split('\n')[0];
  }

  httpTrigger(trigger: HttpTrigger): Judgement {
    const isLaidOpen =
      this.#routerAsksForToken && isPublic(trigger) && !httpTriggerMarks.has(trigger, 'visibility');
    const { key } = httpTriggerMarks.fields.visibility;
    const called = weightsOf(trigger.spec.functionref).flatMap(([name, weight]) => (weight > 0 ? name : []));
    const missing = this.#router.missingFunctionOf(trigger);
    const { corsProblem } = compileCors(trigger);
    return {
      fails:
        this.#router.whyUnserved(trigger) ||
        (isLaidOpen &&
          `Fission's router asks for a token, and Tenantry's would serve it to anyone. Annotate it with ${key}=private, or =public.`) ||
        this.targetProblem(trigger.metadata.namespace, called) ||
        (!missing && !corsProblem && this.reportOn(trigger)),
      differs: [
        missing && `${missing} The others take its share.`,
        corsProblem,
        trigger.spec.createingress &&
          !this.#survey.config.ingressService &&
          'It gets no Ingress, since TENANTRY_INGRESS_SERVICE is not set.',
      ],
    };
  }

  targetProblem(namespace: string, names: readonly string[]): Reason {
    const broken = names.find((name) => {
      const fn = this.#survey.caches.functions.get(namespace, name);
      return fn && this.function(fn).fails;
    });
    return broken && `Its function ${quote(broken)} will not work.`;
  }

  /** What a server that serves the namespace has found, which may be what only running the object shows. */
  reportOn({ metadata }: NamespacedObject): Reason {
    const namespace = this.#survey.caches.namespaces.get('', metadata.namespace);
    const phase = namespace && namespaceMarks.read(namespace, 'phase');
    // Every kind keeps it under the same key.
    const error = metadata.annotations?.[functionMarks.fields.lastError.key];
    return (
      (phase === 'ACTIVE' || phase === 'FAILED') && error && `The server reports: ${error.split('\n')[0]}`
    );
  }

  #runtimeProblem({ spec: { runtime } }: Environment): Reason {
    return this.#privilegeProblem(runtime.podspec, runtime.container, this.#survey.config.runtimePodSpec);
  }

  #builderProblem({ spec: { builder } }: Environment): Reason {
    const { builderPodSpec } = this.#survey.config;
    return this.#privilegeProblem(builder?.podspec, builder?.container, builderPodSpec, builderAccount);
  }

  #privilegeProblem(...given: Parameters<typeof privilegedFields>): Reason {
    const fields = this.#survey.config.allowPrivilegedPods ? '' : privilegedFields(...given).join(', ');
    return fields && `Its pods would get privilege, which needs TENANTRY_ALLOW_PRIVILEGED_PODS: ${fields}.`;
  }
}
