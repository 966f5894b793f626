// @ts-check
// `tenantry serve`, with its flags and variables, and one more onboarding step:
//
//   BILLING_WEBHOOK_URL=https://billing.example/hooks/tenants node examples/billing-part/server.mjs
import { serve } from 'tenantry';
import { billingPart } from './billing-part.mjs';

const webhookUrl = process.env.BILLING_WEBHOOK_URL;
if (!webhookUrl) throw new Error('Set BILLING_WEBHOOK_URL.');

await serve(process.argv.slice(2), { subscribers: [billingPart(webhookUrl)] });
