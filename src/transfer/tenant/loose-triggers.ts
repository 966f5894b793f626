import { quote } from '../../lib/refusal.ts';
import type { ExportedTenant } from './format.ts';
import type { LeaveOut } from './omissions.ts';

/** The tenant without the routes and schedules whose functions it does not have. */
export function withoutLooseTriggers(tenant: ExportedTenant, leaveOut: LeaveOut): ExportedTenant {
  const functions = new Set(tenant.functions.map(({ name }) => name));
  const callsOnlyThose = (subject: string, called: readonly string[]): boolean => {
    const absent = called.find((name) => !functions.has(name));
    if (absent !== undefined) leaveOut(`${subject}, which calls the absent function ${quote(absent)}.`);
    return absent === undefined;
  };
  return {
    ...tenant,
    routes: tenant.routes.filter((route) =>
      callsOnlyThose(
        `The route ${quote(route.name)}`,
        route.functions.map(({ name }) => name),
      ),
    ),
    schedules: tenant.schedules.filter(({ name, functionName }) =>
      callsOnlyThose(`The schedule ${quote(name)}`, [functionName]),
    ),
  };
}
