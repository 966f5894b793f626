// A manifest as the server is told of it: with its files read, and with digests for its code and secrets.
import * as z from 'zod';
import { byName, functionShape, planShape, routeShape, tenantShape } from './format.ts';

/** A larger manifest is compared a page at a time. */
export const maxTenantsAtOnce = 100;

const wantedFunction = functionShape.omit({ path: true, variablesFile: true }).extend({
  codeDigest: z.string().optional(),
  /** The style that a lint has told from the code. Unlike `style`, it is not deployed. */
  codeStyle: functionShape.shape.style,
});

const secretValue = z.strictObject({ sha256: z.string(), bytes: z.int().min(0) });

const wantedTenant = tenantShape.extend({
  // It came as JSON, so its values need no look.
  metadata: byName(z.unknown()).optional(),
  functions: byName(wantedFunction).optional(),
  routes: byName(routeShape).optional(),
  secrets: byName(byName(secretValue)).optional(),
  configMaps: byName(byName(z.string())).optional(),
});

export const wantedShape = z.strictObject({
  name: z.string().optional(),
  plans: byName(planShape).optional(),
  tenants: byName(wantedTenant).optional(),
});

export type Wanted = z.infer<typeof wantedShape>;
export type WantedTenant = z.infer<typeof wantedTenant>;
export type WantedFunction = z.infer<typeof wantedFunction>;
