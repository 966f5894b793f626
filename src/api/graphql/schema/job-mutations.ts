import { requestFor } from '../../../calls/invocation.ts';
import type { Job } from '../../../history/queue/job.ts';
import { maxBodyBytes } from '../../../jobs/hand-over.ts';
import { bodyTooLarge } from '../../../jobs/job-service.ts';
import type { JobOptions } from '../../../jobs/new-job.ts';
import { jobBounds } from '../../../jobs/policy.ts';
import { hasScope, requireMayCall } from '../../auth/caller.ts';
import { builder } from './builder.ts';
import { requestFields } from './http-message.ts';
import { JobType } from './job.ts';
import { selectorFields, tenantOf } from './owned.ts';
import { mutation } from './payload.ts';

/** Base64 takes four characters for three bytes, and may be broken into lines. The bytes are counted later. */
const maxBase64Length = 1.5 * maxBodyBytes;

/** A job as it was accepted, which tells whoever repeats its key nothing of what became of it. */
function receiptFor(job: Job, { runAt = 0, maxAttempts = job.maxAttempts }: JobOptions): Job {
  const { id, tenant, tenancy, functionName, functionUid, key, createdAt, maxAgeMs } = job;
  const dueAt = Math.max(runAt, createdAt);
  return {
    ...{ id, tenant, tenancy, functionName, functionUid, key, createdAt, maxAgeMs, maxAttempts, dueAt },
    ...{ status: 'QUEUED', expiresAt: dueAt + maxAgeMs, attempts: [] },
    ...{ failures: 0, depth: 0, requestBytes: 0, answerBytes: 0 },
  };
}

const EnqueuePayload = mutation('enqueueJob', {
  description:
    'Stores a call of a function as a job, whatever its route allows. It returns once that is stored.',
  scope: 'CALL',
  input: (t) => ({
    namespace: selectorFields(t).namespace,
    functionName: t.string({ required: true, description: 'The function to call.' }),
    ...requestFields(t),
    maxAttempts: t.int({
      description: `How often the function may fail, from 1 to ${jobBounds.maxAttempts}. The function's setting unless given.`,
    }),
    runAt: t.field({ type: 'DateTime', description: 'It does not start before this. Now unless given.' }),
    idempotencyKey: t.string({
      description: 'While the function has a job with this key, that job is returned and no other is made.',
    }),
  }),
  returns: {
    field: 'job',
    type: JobType,
    description: 'The job. A caller without the scope READ gets it as it was when it was accepted.',
  },
  async resolve({ functionName, maxAttempts, runAt, idempotencyKey: key, ...input }, context) {
    const { caller, headers: parentHeaders, share } = context;
    requireMayCall(caller, functionName);
    const { body = '', bodyBase64 = '' } = input;
    if (body.length > maxBodyBytes || bodyBase64.length > maxBase64Length) throw bodyTooLarge();
    const tenant = await tenantOf(context, input);
    const request = await requestFor({ ...input, parentHeaders, seesCauses: false }, share.pacer);
    const options = { maxAttempts, runAt, key };
    const { job, isNew } = await context.services().jobs.enqueue(tenant, functionName, request, options);
    return { ...(hasScope(caller, 'READ') ? job : receiptFor(job, options)), isNew };
  },
});

builder.objectField(EnqueuePayload, 'isNew', (t) =>
  t.boolean({
    description: 'Whether a job was made. False if `job` is the one that already had the key.',
    resolve: ({ value }) => value?.isNew ?? false,
  }),
);
