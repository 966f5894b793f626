import * as z from 'zod';
import { StartError } from '../../lib/errors.ts';
import type { Step } from '../../tenants/steps/http-step.ts';
import * as types from '../types.ts';
import type { Section } from './section.ts';

const yearSeconds = 31_536_000;
const expectedSeconds = `expected a whole number from 1 to ${yearSeconds}`;
const seconds = z.int(expectedSeconds).min(1, expectedSeconds).max(yearSeconds, expectedSeconds);

const step = z.strictObject({
  name: types.namespaceName,
  url: z
    .url({ protocol: /^https?$/, error: 'expected a URL such as https://example.com/steps/billing' })
    .refine(
      (url) => !/^\w+:\/\/[^/?#]*@/.test(url),
      'expected no user or password, since requests are signed',
    ),
  after: z.array(z.string().min(1), 'expected a list of the names of parts').default([]),
  resyncSeconds: seconds.default(86_400),
  deadlineSeconds: seconds.optional(),
});

export const steps = {
  steps: {
    type: types.jsonListOf(step),
    // A URL may have a key in it.
    secret: true,
    help: 'Your [HTTP steps](../guides/extending.md#an-onboarding-step-in-any-language), as JSON: `[{"name": "billing", "url": "https://…"}]`. Each needs its signing secret in a variable such as `TENANTRY_STEP_SECRET_BILLING`.',
  },
} satisfies Section;

/** The bounds that Standard Webhooks sets. */
function isSigningSecret(secret: string): boolean {
  const key = z.base64().safeParse(/^whsec_(.*)$/.exec(secret)?.[1]).data ?? '';
  const bytes = Buffer.byteLength(key, 'base64');
  return bytes >= 24 && bytes <= 64;
}

/** Each secret has a variable of its own, so that it can come from a Secret while the list stays in the open. */
export function withSecrets(
  declared: ReadonlyArray<z.output<typeof step>>,
  variables: Readonly<Record<string, string | undefined>>,
): Step[] {
  return declared.map((each) => {
    const variable = `TENANTRY_STEP_SECRET_${each.name.toUpperCase().replaceAll('-', '_')}`;
    const secrets = variables[variable]?.match(/\S+/g);
    if (secrets?.every(isSigningSecret)) return { ...each, secrets };
    const problem = secrets
      ? `Bad value for ${variable}: expected whsec_ and then 24 to 64 bytes in base64.`
      : `The step ${each.name} needs its signing secret in ${variable}.`;
    throw new StartError(`${problem} To make one: echo "whsec_$(openssl rand -base64 32)"`);
  });
}
