import * as z from 'zod';
import { type ManifestMark, manifestMarkShape } from '../../cluster/annotations.ts';
import type { StringMap } from '../../cluster/objects.ts';
import { areValidLimits, limitNames, type TenantLimits } from '../limits.ts';
import { limitProblem } from '../quota.ts';

/** Terms that many tenants share. It holds only what was set for it, and the server's settings give the rest. */
export interface Plan {
  readonly name: string;
  readonly quota: Readonly<StringMap>;
  readonly limits: TenantLimits;
  readonly manifest?: ManifestMark | undefined;
}

/** A stored plan that someone has made invalid counts as missing, and so fails none of its tenants. */
export const planShape: z.ZodType<Plan> = z.object({
  name: z.string(),
  quota: z
    .record(z.string(), z.string())
    .refine((quota) => Object.entries(quota).every(([resource, limit]) => !limitProblem(resource, limit))),
  limits: z.partialRecord(z.enum(limitNames), z.number()).refine(areValidLimits),
  manifest: manifestMarkShape.optional(),
});
