import * as z from 'zod';
import { provisionerName } from '../../../tenants/provisioner/provisioner.ts';
import { partOf, phases } from '../../../tenants/record.ts';
import { fields, lowerCaseOneOf, optional, text } from '../fields.ts';
import { route } from '../route.ts';

export const credential = fields({
  token: text.trim().min(1, 'a token, and not empty'),
  env: optional(lowerCaseOneOf(['prod', 'dev', 'test'])).describe(
    'Chooses the validation endpoint, where there are any. Echoed, as `test` unless given.',
  ),
});

export const loginRoutes = [
  route({
    method: 'POST',
    path: '/auth',
    scope: 'READ',
    id: 'signIn',
    summary: "Checks a token, and starts to onboard a new login's tenant.",
    signsIn: true,
    answersEarly: true,
    json: credential,
    answer: z.object({
      ok: z.literal(true),
      env: z.string(),
      namespace: z.string(),
      email: z.string().describe("The token's `email` claim, or empty."),
    }),
    handle: ({ caller, tenant, input }) => ({
      ok: true as const,
      env: input.env ?? 'test',
      namespace: tenant.name,
      email: caller.email ?? '',
    }),
  }),
  route({
    method: 'GET',
    path: '/ns/status',
    scope: 'READ',
    id: 'getNamespaceStatus',
    summary: "How far the tenant's onboarding has come.",
    answersEarly: true,
    answer: z.object({
      namespace: z.string(),
      ready: z.boolean(),
      phase: z.enum(phases),
      stages: z
        .array(z.object({ name: z.string(), done: z.boolean() }))
        .describe('`created`, `rbac` and `control-plane`, in that order.'),
    }),
    handle({ tenant }) {
      const ready = tenant.phase === 'ACTIVE';
      const stages = [
        { name: 'created', done: tenant.uid !== '' },
        { name: 'rbac', done: partOf(tenant, provisionerName)?.state === 'ACTIVE' },
        { name: 'control-plane', done: ready },
      ];
      return { namespace: tenant.name, ready, phase: tenant.phase, stages };
    },
  }),
];
