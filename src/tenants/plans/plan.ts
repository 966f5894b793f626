import * as z from 'zod';
import type { StringMap } from '../../cluster/objects.ts';
import { limitNames, type TenantLimits } from '../limits.ts';

/** Terms that many tenants share. It holds only what was set for it, and the server's settings give the rest. */
export interface Plan {
  readonly name: string;
  readonly quota: Readonly<StringMap>;
  readonly limits: TenantLimits;
}

export const planShape: z.ZodType<Plan> = z.object({
  name: z.string(),
  quota: z.record(z.string(), z.string()),
  limits: z.partialRecord(z.enum(limitNames), z.number()),
});
