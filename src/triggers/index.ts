// What users do to routes and schedules, and how they read them. The router and the timer act on what is
// written here, exactly as they do on triggers written with kubectl.
//
// A trigger is checked, and written, under its tenant's lock. So two changes cannot both take one route.

import type { PublicUrls } from '../functions/views/route-view.js';
import type { Router } from '../router/index.js';
import { Catalog } from '../tenants/catalog.js';
import type { QuotaDeps } from '../tenants/quota-gate.js';
import type { TenantChangeDeps } from '../tenants/tenant-changes.js';
import type { Timer } from '../timer/index.js';
import { HttpTriggerService } from './http-trigger-service.js';
import { TimeTriggerService } from './time-trigger-service.js';
import { HttpTriggerView, TimeTriggerView } from './trigger-views.js';

export interface TriggersDeps extends TenantChangeDeps, QuotaDeps {
  readonly router: Router;
  readonly timer: Timer;
  readonly urls: PublicUrls;
}

export interface Triggers {
  readonly http: HttpTriggerService;
  readonly time: TimeTriggerService;
  readonly views: {
    readonly httpTriggers: Catalog<HttpTriggerView>;
    readonly timeTriggers: Catalog<TimeTriggerView>;
  };
}

export function createTriggers(deps: TriggersDeps): Triggers {
  const { records, caches, timer } = deps;
  return {
    http: new HttpTriggerService(deps),
    time: new TimeTriggerService(deps),
    views: {
      httpTriggers: new Catalog(records, caches.httpTriggers, (...of) => new HttpTriggerView(deps, ...of)),
      timeTriggers: new Catalog(records, caches.timeTriggers, (...of) => new TimeTriggerView(timer, ...of)),
    },
  };
}
