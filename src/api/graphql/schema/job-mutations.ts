import { requestFor } from '../../../calls/invocation.ts';
import type { Job } from '../../../history/queue/job.ts';
import { bodyTooLarge, noSuchJob } from '../../../jobs/job-service.ts';
import type { JobOptions } from '../../../jobs/new-job.ts';
import { jobBounds, maxBodyBytes } from '../../../jobs/policy.ts';
import { quote, type Refusal, refusal } from '../../../lib/refusal.ts';
import { shortened } from '../../audit-changes.ts';
import { type Caller, hasScope, requireMayCall, tenantMeant } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder } from './builder.ts';
import { requestFields } from './http-message.ts';
import { JobStatusEnum, JobType, tenantOfJob, visibleJob } from './job.ts';
import { selectorFields, tenantOf } from './owned.ts';
import { type InputBuilder, mutation, UserErrorType } from './payload.ts';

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

/** Declares a mutation of one job. */
function jobMutation(
  name: string,
  description: string,
  change: (job: Job, context: Context) => Promise<Job>,
): void {
  mutation(name, {
    description,
    safeWithoutSandbox: true,
    input: (t) => ({
      id: t.id({ required: true, description: "The job's id." }),
      namespace: t.string({ description: "If it is given, the job must be this tenant's." }),
    }),
    returns: { field: 'job', type: JobType, description: 'The job as it is now.' },
    async tenantConcerned({ id }, context) {
      const job = await visibleJob(context, id);
      return job && tenantOfJob(context.services(), job)?.name;
    },
    async resolve({ id, namespace }, context) {
      const job = await visibleJob(context, id);
      if (!job || job.tenant !== (namespace ?? job.tenant)) throw noSuchJob(id);
      return change(job, context);
    },
  });
}

const cancelledBy = ({ name }: Caller): string => `It was cancelled by ${shortened(name)}.`;

jobMutation(
  'retryJob',
  'Queues a dead job again, with all of its attempts and its greatest age.',
  async (job, context) => {
    await tenantOf(context, { namespace: job.tenant });
    return context.services().jobs.retry(job);
  },
);

jobMutation(
  'cancelJob',
  "Cancels a job that has not succeeded. A running job's call is cut off, and a dead job's request is deleted.",
  (job, { caller, services }) => services().jobs.cancel(job, cancelledBy(caller)),
);

const noSuchFunction = (name: string): Refusal =>
  refusal('NOT_FOUND', `There is no function ${quote(name)}.`, 'functionName');

const manyFields = (t: InputBuilder) => ({
  namespace: selectorFields(t).namespace,
  functionName: t.string({ description: "Only this function's jobs." }),
});

const RetriedType = builder
  .objectRef<{ count: number; refused: Refusal | undefined }>('RetriedJobs')
  .implement({
    description: 'What `retryJobs` did.',
    fields: (t) => ({
      count: t.exposeInt('count', { description: 'How many jobs were queued again.' }),
      stoppedBy: t.field({
        type: UserErrorType,
        nullable: true,
        description: 'Why the rest are still dead, such as a full queue. Null if it did not stop short.',
        resolve: ({ refused }) => refused?.errors[0],
      }),
    }),
  });

mutation('retryJobs', {
  description: "Retries a tenant's dead jobs, oldest first. Those whose function has been deleted stay dead.",
  safeWithoutSandbox: true,
  input: manyFields,
  returns: { field: 'retried', type: RetriedType, description: 'How far it got.' },
  made: ({ count }) => ({ count }),
  async resolve({ functionName, ...input }, context) {
    const [{ jobs, views }, tenant] = [context.services(), await tenantOf(context, input)];
    if (functionName !== undefined && !views.functions.get(tenant, functionName))
      throw noSuchFunction(functionName);
    return jobs.retryAll({ tenancy: tenant.tenancy, functionName });
  },
});

mutation('cancelJobs', {
  description: "Cancels many of a tenant's jobs, as `cancelJob` does one.",
  safeWithoutSandbox: true,
  input: (t) => ({
    ...manyFields(t),
    status: t.field({
      type: [JobStatusEnum],
      description: 'Which jobs: any of QUEUED, RUNNING and DEAD. The first two unless given.',
    }),
  }),
  returns: { field: 'cancelledCount', type: 'Int', description: 'How many jobs were cancelled.' },
  made: (count) => ({ count }),
  async resolve({ namespace, functionName, status: statuses }, { caller, services }) {
    const { jobs, manager, views } = services();
    // A retired tenant's jobs wait for its return, and can be cancelled meanwhile.
    const tenant = tenantMeant(manager.records, caller, namespace);
    if (statuses?.some((status) => status === 'SUCCEEDED' || status === 'CANCELLED'))
      throw refusal('INVALID', 'Only QUEUED, RUNNING and DEAD jobs can be cancelled.', 'status');
    const filter = { tenancy: tenant.tenancy, functionName };
    // A deleted function's name is good for as long as it has jobs.
    if (functionName !== undefined && !views.functions.get(tenant, functionName))
      if ((await jobs.page(filter, undefined, 1)).length === 0) throw noSuchFunction(functionName);
    return jobs.cancelAll({ ...filter, statuses }, cancelledBy(caller));
  },
});
