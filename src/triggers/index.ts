// What users do to routes and schedules, and how they read them. The router and the timer act on what is
// written here, exactly as they do on triggers written with kubectl.
//
// A trigger is checked, and written, under its tenant's lock. So two changes cannot both take one route.
// That goes for `canary-configs/` too, which moves the weights of routes as Fission's CanaryConfigs ask.

import type { PublicUrls } from '../functions/views/route-view.ts';
import type { Router } from '../router/index.ts';
import { Catalog } from '../tenants/catalog.ts';
import type { QuotaDeps } from '../tenants/quota-gate.ts';
import type { TenantChangeDeps } from '../tenants/tenant-changes.ts';
import type { Timer } from '../timer/index.ts';
import { HttpTriggerService } from './http-trigger-service.ts';
import { TimeTriggerService } from './time-trigger-service.ts';
import { HttpTriggerView, TimeTriggerView } from './trigger-views.ts';

export interface TriggersDeps extends TenantChangeDeps, QuotaDeps {
  readonly router: Router;
  readonly timer: Timer;
  readonly urls: PublicUrls;
}

export interface TriggerServices {
  readonly httpTriggers: HttpTriggerService;
  readonly timeTriggers: TimeTriggerService;
  readonly views: {
    readonly httpTriggers: Catalog<HttpTriggerView>;
    readonly timeTriggers: Catalog<TimeTriggerView>;
  };
}

export function createTriggers(deps: TriggersDeps): TriggerServices {
  const { records, caches, timer } = deps;
  return {
    httpTriggers: new HttpTriggerService(deps),
    timeTriggers: new TimeTriggerService(deps),
    views: {
      httpTriggers: new Catalog(records, caches.httpTriggers, (...of) => new HttpTriggerView(deps, ...of)),
      timeTriggers: new Catalog(records, caches.timeTriggers, (...of) => new TimeTriggerView(timer, ...of)),
    },
  };
}
