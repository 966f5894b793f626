import type { FunctionView } from '../../../functions/views/function-view.ts';
import { attemptsKept } from '../../../history/queue/attempts.ts';
import type { Attempt, Job, JobAnswer, JobRequest, JobStatus } from '../../../history/queue/job.ts';
import type { JobSearch } from '../../../history/queue/queries.ts';
import { keptAnswerBytes } from '../../../jobs/attempt.ts';
import { textOfHeader } from '../../../jobs/header-text.ts';
import type { Wait, WaitReason } from '../../../jobs/waits.ts';
import { linesShown } from '../../../telemetry/logs.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import { hasScope, letIn, visibleRecord, visibleTenancy } from '../../auth/caller.ts';
import type { Services } from '../../services.ts';
import type { Context } from '../context.ts';
import { builder, described, readsOneRow, searchesTheHistory } from './builder.ts';
import { FunctionType } from './function.ts';
import { bodyHelp, HeaderType, headerList } from './http-message.ts';
import { LogLineType, tailArg } from './logs.ts';
import { NamespaceRecordType } from './namespace.ts';
import { connectionOf, countOf, pageArgs, storedPageOf } from './paging.ts';
import { given } from './payload.ts';

export const JobStatusEnum = builder.enumType('JobStatus', {
  description: 'Where a job stands.',
  values: described<JobStatus>({
    QUEUED: 'It waits for its time, its turn, an instance or its next attempt.',
    RUNNING: 'An attempt is under way.',
    SUCCEEDED: 'The function has done it.',
    DEAD: 'It failed, and is tried again only if somebody asks for that.',
    CANCELLED: 'It was cancelled, or its function was deleted.',
  }),
});

/** A caller that may only call gets a job from `enqueueJob`, which must lead it to nothing else. */
function servicesForReading({ caller, services }: Context): Services {
  letIn(caller, 'READ');
  return services();
}

/** Nothing once the job's tenant has been purged, whoever has its name now. */
export function tenantOfJob({ manager }: Services, job: Job): NamespaceRecord | undefined {
  const record = manager.records.get(job.tenant);
  return record?.tenancy === job.tenancy ? record : undefined;
}

function functionOfJob(services: Services, job: Job): FunctionView | undefined {
  const tenant = tenantOfJob(services, job);
  const fn = tenant && services.views.functions.get(tenant, job.functionName);
  return fn?.uid === job.functionUid ? fn : undefined;
}

/** Another tenant's job looks exactly like none. */
export async function visibleJob({ caller, services }: Context, id: string): Promise<Job | undefined> {
  const { jobs, manager } = services();
  const tenancy = visibleTenancy(manager.records, caller);
  const job = await jobs.get(id);
  return job && job.tenancy === (tenancy ?? job.tenancy) ? job : undefined;
}

/** Nothing if the caller sees no tenant of that name. Without a name, an admin searches every tenant's jobs. */
export function jobSearchOf(
  { caller, services }: Context,
  { namespace, ...rest }: Omit<JobSearch, 'tenancy'> & { readonly namespace: string | undefined },
): JobSearch | undefined {
  const { records } = services().manager;
  if (namespace === undefined) return { ...rest, tenancy: visibleTenancy(records, caller) };
  const tenant = visibleRecord(records, caller, namespace);
  return tenant && { ...rest, tenancy: tenant.tenancy };
}

/** Reads a request or an answer, once the response has room for it. A page of jobs can have a gigabyte of them. */
async function stored<Message>(
  context: Context,
  bytes: number,
  read: (jobs: Services['jobs']) => Promise<Message>,
): Promise<Message | null> {
  const { jobs } = servicesForReading(context);
  if (bytes === 0) return null;
  await context.answer.reserve(bytes);
  return read(jobs);
}

const RequestType = builder.objectRef<JobRequest>('JobRequest').implement({
  description: 'What a job sends to its function.',
  fields: (t) => ({
    method: t.exposeString('method', { description: 'Its HTTP method.' }),
    path: t.exposeString('path', { description: 'The path that the function sees, with any query.' }),
    headers: t.field({
      type: [HeaderType],
      description: 'The headers that were stored.',
      resolve: ({ headers }) =>
        headerList(headers).map(({ name, value }) => ({ name, value: textOfHeader(value) })),
    }),
    droppedHeaders: t.stringList({
      description: 'The names of the headers that were left out, because they held credentials.',
      resolve: ({ droppedHeaders = [] }) => droppedHeaders,
    }),
    body: t.string({ description: bodyHelp.body, resolve: ({ body }) => body.toString() }),
    bodyBase64: t.string({
      description: bodyHelp.bodyBase64,
      resolve: ({ body }) => body.toString('base64'),
    }),
    size: t.int({ description: 'The bytes of the body.', resolve: ({ body }) => body.length }),
  }),
});

const AnswerType = builder.objectRef<JobAnswer>('JobAnswer').implement({
  description: `A function's answer to a job, with the first ${keptAnswerBytes} bytes of its body.`,
  fields: (t) => ({
    status: t.exposeInt('status', { description: 'Its HTTP status.' }),
    headers: t.field({
      type: [HeaderType],
      description: 'Its headers, but for cookies and other credentials.',
      resolve: ({ headers }) => headerList(headers),
    }),
    body: t.string({ description: bodyHelp.body, resolve: ({ body }) => body.toString() }),
    bodyBase64: t.string({
      description: bodyHelp.bodyBase64,
      resolve: ({ body }) => body.toString('base64'),
    }),
    size: t.exposeFloat('size', { description: 'The bytes of the whole body, as the function sent it.' }),
    truncated: t.boolean({
      description: 'Whether only the beginning of the body was kept.',
      resolve: ({ size, body }) => size > body.length,
    }),
  }),
});

const AttemptType = builder.objectRef<Attempt & { readonly job: Job }>('JobAttempt').implement({
  description: 'One call that was made for a job.',
  fields: (t) => ({
    number: t.exposeInt('number', { description: 'From 1. It counts on after `retryJob`.' }),
    status: t.exposeInt('status', {
      nullable: true,
      description:
        "The function's HTTP status; 504 if it timed out, 502 if it broke off. Null while it runs, or if it was cut short.",
    }),
    startedAt: t.expose('startedAt', { type: 'DateTime', description: 'When it began.' }),
    endedAt: t.expose('endedAt', { type: 'DateTime', nullable: true, description: 'When it ended.' }),
    error: t.exposeString('error', { nullable: true, description: 'Why it failed or was cut short.' }),
    requestId: t.exposeString('requestId', { description: 'The `X-Request-Id` that the function got.' }),
    logs: t.field({
      type: [LogLineType],
      description: 'The last lines of `Function.logs` that have its request id, oldest first.',
      args: tailArg,
      extensions: searchesTheHistory,
      resolve({ job, requestId }, { tail }, context) {
        const services = servicesForReading(context);
        const [fn, count] = [functionOfJob(services, job), countOf('tail', tail, linesShown)];
        return fn ? services.logs.last(fn.object, { requestId }, count) : [];
      },
    }),
  }),
});

const SlotType = builder.objectRef<NonNullable<Job['schedule']>>('JobSchedule').implement({
  description: 'The run of a schedule that a job was made for.',
  fields: (t) => ({
    name: t.exposeString('name', { description: "The schedule's name." }),
    slot: t.expose('slot', { type: 'DateTime', description: 'The time for which the run was scheduled.' }),
  }),
});

const WaitReasonEnum = builder.enumType('JobWaitReason', {
  description: 'What a queued job waits for.',
  values: described<WaitReason>({
    NOT_DUE: 'Its `dueAt` has not come.',
    TENANT_SUSPENDED: 'The tenant is suspended.',
    TENANT_NOT_SERVED: 'The tenant is retired, or not yet served.',
    MONTHLY_LIMIT_REACHED: 'The tenant has reached its limit of calls for this month.',
    FUNCTION_BUILDING: 'The function is being built, and has no earlier code to serve.',
    FUNCTION_BROKEN: 'The function cannot run, as when its first build has failed.',
    NO_INSTANCE: 'No instance of the function can be started.',
    PREVIOUS_RUN_UNFINISHED: 'An earlier run of its schedule has not ended.',
    TURN: 'Other jobs are ahead of it, or its function or tenant is at a limit of jobs, calls or instances.',
  }),
});

const WaitType = builder.objectRef<Wait>('JobWait').implement({
  description: 'Why a queued job has not started.',
  fields: (t) => ({
    reason: t.expose('reason', { type: WaitReasonEnum, description: 'The kind of wait.' }),
    message: t.exposeString('message', { description: 'The same for people, with any cause.' }),
  }),
});

export const JobType = builder.objectRef<Job>('Job');

JobType.implement({
  description: 'A call that is stored, and tried until it succeeds, dies or is cancelled.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'What its function gets as `X-Fission-Invocation-Id`.' }),
    status: t.expose('status', { type: JobStatusEnum, description: 'Where it stands.' }),
    namespaceName: t.exposeString('tenant', { description: "Its tenant's name." }),
    namespace: t.field({
      type: NamespaceRecordType,
      nullable: true,
      description: 'That tenant. Null once it has been purged, or is retired and no longer listed.',
      resolve: (job, _args, context) => tenantOfJob(servicesForReading(context), job),
    }),
    functionName: t.exposeString('functionName', { description: 'The name of the function that it calls.' }),
    function: t.field({
      type: FunctionType,
      nullable: true,
      description: 'That function. Null once it has been deleted, or its tenant retired.',
      resolve: (job, _args, context) => functionOfJob(servicesForReading(context), job),
    }),
    idempotencyKey: t.exposeString('key', { nullable: true, description: 'The key that it was made with.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was accepted.' }),
    dueAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'From when on its next attempt may begin. Null unless it is QUEUED.',
      resolve: ({ status, dueAt }) => (status === 'QUEUED' ? dueAt : null),
    }),
    waiting: t.field({
      type: WaitType,
      nullable: true,
      description: 'Why it has not started, as things are now. Null unless it is QUEUED and you may read it.',
      resolve: (job, _args, { caller, services }) =>
        hasScope(caller, 'READ') ? services().jobs.waitOf(job) : null,
    }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime', description: 'No attempt begins after this.' }),
    endedAt: t.expose('endedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it succeeded, died or was cancelled.',
    }),
    reason: t.exposeString('reason', {
      nullable: true,
      description: 'Why it is dead or cancelled, or was not handed on to another function.',
    }),
    maxAttempts: t.exposeInt('maxAttempts', {
      description: 'How often the function may fail before the job is dead.',
    }),
    attempts: t.field({
      type: [AttemptType],
      description: `Its attempts, oldest first. Of those that have ended, the last ${attemptsKept} are kept.`,
      resolve: (job) => job.attempts.map((attempt) => ({ ...attempt, job })),
    }),
    request: t.field({
      type: RequestType,
      nullable: true,
      description: 'What it sends. Null once it has succeeded or was cancelled.',
      extensions: readsOneRow,
      resolve: (job, _args, context) => stored(context, job.requestBytes, (jobs) => jobs.requestOf(job)),
    }),
    answer: t.field({
      type: AnswerType,
      nullable: true,
      description: 'The answer to its latest attempt that ran to an end. Null if the function gave none.',
      extensions: readsOneRow,
      resolve: (job, _args, context) => stored(context, job.answerBytes, (jobs) => jobs.answerOf(job)),
    }),
    parent: t.field({
      type: JobType,
      nullable: true,
      description: 'The job whose success or death this one tells its function of, while that job is kept.',
      extensions: readsOneRow,
      resolve({ parentId }, _args, context) {
        const { jobs } = servicesForReading(context);
        return parentId === undefined ? null : jobs.get(parentId);
      },
    }),
    schedule: t.expose('schedule', {
      type: SlotType,
      nullable: true,
      description: 'Set if a schedule made it.',
    }),
  }),
});

builder.objectField(NamespaceRecordType, 'retryableJobCount', (t) =>
  t.int({
    nullable: true,
    description:
      'How many dead jobs `retryJobs` would queue again: those whose function has not been deleted.',
    args: { functionName: t.arg.string({ description: "Only this function's jobs." }) },
    extensions: searchesTheHistory,
    resolve: (tenant, { functionName }, { services }) =>
      services().jobs.countRetryable(tenant, functionName ?? undefined),
  }),
);

builder.queryFields((t) => ({
  job: t.field({
    type: JobType,
    nullable: true,
    description: 'One job. Null if it is no longer kept, or not yours to see.',
    args: { id: t.arg.id({ required: true }) },
    extensions: readsOneRow,
    resolve: (_root, { id }, context) => visibleJob(context, id),
  }),
  jobs: t.field({
    type: connectionOf(JobType),
    description: 'The jobs that are kept, newest first.',
    args: {
      ...pageArgs,
      namespace: t.arg.string({
        description: "Only this tenant's jobs. Without it, an admin gets every tenant's.",
      }),
      functionName: t.arg.string({
        description: 'Only the jobs of functions of this name, past and present.',
      }),
      status: t.arg({ type: [JobStatusEnum], description: 'Only jobs with one of these statuses.' }),
    },
    extensions: searchesTheHistory,
    resolve(_root, args, context) {
      const { namespace, functionName, status: statuses, ...page } = given(args);
      const { jobs } = context.services();
      const filter = jobSearchOf(context, { namespace, functionName, statuses });
      return storedPageOf<Job>(page, {
        keyOf: (job) => job.id,
        read: async (before, limit) => (filter ? jobs.page(filter, before, limit) : []),
        count: async () => (filter ? jobs.count(filter) : 0),
      });
    },
  }),
}));
