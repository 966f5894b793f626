import { isUtf8 } from 'node:buffer';
import { firstItems } from '../../client/all-pages.ts';
import { quote } from '../../lib/refusal.ts';
import type { Api } from '../api/api.ts';
import {
  JobDetailsDocument,
  type JobFragment,
  JobLogsDocument,
  JobsDocument,
  TenantPhaseDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { duration, httpStatus, localTime, relativeTime, state, utcTime } from '../terminal/format.ts';
import { columns, details, section } from '../terminal/layout.ts';
import { bold, dim, type Text } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { logLine } from './fn-logs.ts';
import { headerLines } from './http-message.ts';
import { positiveNumber, someOf, someText, wholeNumber } from './values.ts';

const bodyShown = 2000;
const jobStatuses = someOf(['QUEUED', 'RUNNING', 'SUCCEEDED', 'DEAD', 'CANCELLED']);

/** An id is enough to find a job. If a tenant is named too, the job must be that tenant's. */
function foundJob<Job extends { namespaceName: string }>(job: Job | null, id: string, tenant?: string): Job {
  if (job && job.namespaceName === (tenant ?? job.namespaceName)) return job;
  throw new Failure('notFound', `There is no job ${quote(id)}${tenant ? ` in ${tenant}` : ''}.`);
}

export async function jobDetails(api: Api, id: string, tenant?: string) {
  const job = foundJob((await api.query(JobDetailsDocument, { id })).job, id, tenant);
  const withBody = <Message extends { bodyBase64: string }>(message: Message | null) =>
    message && { ...message, body: Buffer.from(message.bodyBase64, 'base64').toString() };
  return { ...job, request: withBody(job.request), answer: withBody(job.answer) };
}

/** Why a job stands where it does, if there is something to say. */
export function noteOn({ status, reason, dueAt, waiting, attempts }: JobFragment): string {
  const error = status === 'QUEUED' && attempts.at(-1)?.error;
  const due = dueAt && relativeTime(dueAt);
  // Every job waits for its turn, which is nothing to remark on.
  const wait = due?.startsWith('in ') ? `It is due ${due}.` : waiting?.reason !== 'TURN' && waiting?.message;
  return reason ?? [error, wait].filter(Boolean).join(' ');
}

export function addJobReads({ api, out, commandAcrossTenants }: Group): void {
  commandAcrossTenants('list', 'List jobs, newest first')
    .option('--function <name>', "Only this function's", someText)
    .option('--status <statuses>', 'Only these: queued, running, succeeded, dead, cancelled', jobStatuses)
    .option('-n, --limit <jobs>', 'The most jobs to list', positiveNumber, 50)
    .addHelpText(
      'after',
      examples('tenantry job list --tenant acme --function mail', 'tenantry job list --status dead --json'),
    )
    .action(async ({ tenant, function: functionName, status, limit }) => {
      const selection = { namespace: tenant, functionName, status };
      const { items: jobs, hasMore } = await firstItems(
        limit,
        async (page) => (await api.query(JobsDocument, { ...selection, ...page })).jobs,
      );
      if (tenant !== undefined && jobs.length === 0)
        found((await api.query(TenantPhaseDocument, { name: tenant })).namespace, 'tenant', tenant);
      out.list(
        jobs,
        (job) => ({
          id: job.id,
          tenant: tenant ? '' : job.namespaceName,
          function: job.functionName,
          status: state(job.status),
          attempts: String(job.attempts.at(-1)?.number ?? 0),
          created: relativeTime(job.createdAt),
          note: noteOn(job),
        }),
        functionName || status ? 'No job matches.' : 'No jobs yet. Add one: tenantry job enqueue <function>',
      );
      if (hasMore) out.remark(dim('There are older jobs. To see them, raise --limit.'));
    });

  commandAcrossTenants('get', "Show a job's attempts, request and answer")
    .description('Of a long body it shows the beginning. --json has all that is kept.')
    .argument('<id>', 'The job')
    .addHelpText('after', examples('tenantry job get "$ID"'))
    .action(async (id, { tenant }) => {
      const job = await jobDetails(api, id, tenant);
      const { request, answer, schedule } = job;
      const moment = (time: string | null) => time && `${utcTime(time)} (${relativeTime(time)})`;
      out.result(job, [
        ...details({
          Job: bold(job.id),
          Tenant: job.namespaceName,
          Function: job.functionName,
          Status: state(job.status),
          Reason: job.reason,
          Waiting: job.waiting?.message,
          Created: moment(job.createdAt),
          Due: moment(job.dueAt),
          Ended: moment(job.endedAt),
          'Max attempts': String(job.maxAttempts),
          Key: job.idempotencyKey,
          Schedule: schedule && `${schedule.name}, for ${utcTime(schedule.slot)}`,
          Parent: job.parent?.id,
          'Dropped headers': request?.droppedHeaders.join(', '),
        }),
        ...section('Attempts', columns(job.attempts.map(attemptRow))),
        ...section('Request', request ? [`${request.method} ${request.path}`, ...messageLines(request)] : []),
        ...section('Answer', answer ? [httpStatus(answer.status), ...messageLines(answer)] : []),
      ]);
    });

  commandAcrossTenants('logs', "Print the output of a job's attempts")
    .description('These are the lines of "tenantry fn logs" that have the request id of one of its attempts.')
    .argument('<id>', 'The job')
    .option('-n, --tail <lines>', 'How many of the last lines of each attempt. Default: 100', wholeNumber)
    .addHelpText('after', examples('tenantry job logs "$ID"'))
    .action(async (id, { tenant, tail }) => {
      const { attempts } = foundJob((await api.query(JobLogsDocument, { id, tail })).job, id, tenant);
      if (attempts.every(({ logs }) => logs.length === 0) && !out.json) out.remark(dim('No output.'));
      for (const { number: attempt, logs } of attempts)
        for (const line of logs) out.event({ ...line, attempt }, [dim(`#${attempt} `), logLine(line)]);
    });
}

function attemptRow({
  number,
  status,
  startedAt,
  endedAt,
  requestId,
  error,
}: JobFragment['attempts'][number]): Text[] {
  return [
    String(number),
    dim(localTime(startedAt)),
    endedAt ? duration(Date.parse(endedAt) - Date.parse(startedAt)) : state('RUNNING'),
    status === null ? '-' : httpStatus(status),
    dim(requestId),
    error ?? '',
  ];
}

function messageLines(message: {
  headers: Array<{ name: string; value: string }>;
  bodyBase64: string;
  size: number;
}): Text[] {
  const { headers, bodyBase64, size } = message;
  if (size === 0) return headerLines(headers);
  const kept = Buffer.from(bodyBase64, 'base64').subarray(0, bodyShown);
  // The cut may fall inside a character, which has at most four bytes.
  const text = [0, 1, 2, 3]
    .slice(0, kept.length < size ? undefined : 1)
    .map((dropped) => kept.subarray(0, kept.length - dropped))
    .find((bytes) => isUtf8(bytes));
  const lines =
    text
      ?.toString()
      .replace(/\r?\n$/, '')
      .split(/\r?\n/) ?? [];
  const note = text ? text.length < size && `... of ${size} bytes` : `${size} bytes that are not text`;
  return [...headerLines(headers), '', ...lines, ...(note ? [dim(note)] : [])];
}
