// The settings that say whose tokens are trusted.
import * as z from 'zod';
import { parseJson } from '../lib/json.ts';
import { isSafeForSecrets } from '../lib/loopback.ts';
import type { SettingType } from './types.ts';

const safeUrl = z.string().refine(isSafeForSecrets, 'expected an https URL, or http on loopback');
const filled = z.string().min(1);
const claimRule = z
  .record(filled, filled, 'expected a claim and its value, such as {"groups": "admins"}')
  .refine((rule) => Object.keys(rule).length > 0, 'expected at least one claim');
const adminRules = { adminClaim: claimRule.optional(), readOnlyAdminClaim: claimRule.optional() };

/** A JSON list of objects, or one by itself. */
function jsonListOf<T>(item: z.ZodType<T>): SettingType<T[]> {
  return z.string().transform((text, context) => {
    const given = parseJson(text);
    const { data, error } = z.array(item).safeParse([given].flat());
    const [issue] = error?.issues ?? [];
    const where = issue?.path.slice(1).join('.');
    const problem =
      given === undefined ? 'expected JSON' : issue && `${where ? `${where}: ` : ''}${issue.message}`;
    if (problem) context.addIssue({ code: 'custom', message: problem });
    return data ?? [];
  });
}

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
