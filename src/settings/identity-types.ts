// The settings that say whose tokens are trusted.
import * as z from 'zod';
import { isSafeForSecrets } from '../lib/loopback.ts';
import { jsonListOf } from './types.ts';

const safeUrl = z.string().refine(isSafeForSecrets, 'expected an https URL, or http on loopback');
const filled = z.string().min(1);
const claimRule = z
  .record(filled, filled, 'expected a claim and its value, such as {"groups": "admins"}')
  .refine((rule) => Object.keys(rule).length > 0, 'expected at least one claim');
const adminRules = { adminClaim: claimRule.optional(), readOnlyAdminClaim: claimRule.optional() };

export const oidcIssuers = jsonListOf(
  z.strictObject({
    issuer: safeUrl,
    audience: z.union([filled, z.array(filled).min(1)], 'expected the audience, or a list of them'),
    ...adminRules,
  }),
);

export const validationEndpoints = jsonListOf(
  z.strictObject({ env: filled, url: safeUrl, issuer: filled.optional(), ...adminRules }),
);
