import { Option } from '@commander-js/extra-typings';
import type { StreamStatus } from '../../client/follow.ts';
import {
  JobEventsDocument,
  type JobEventsSubscription,
  type JobEventsSubscriptionVariables,
  type JobFragment,
  ViewerDocument,
} from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import { clockTime, state } from '../terminal/format.ts';
import { dim, oneLine, type Text, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Client, Group } from './client.ts';
import { printBody } from './http-message.ts';
import { jobDetails, noteOn } from './job-reads.ts';
import { positiveNumber, someText } from './values.ts';

type JobEvent = JobEventsSubscription['jobEvents'];

export const timeoutOption = new Option(
  '--timeout <seconds>',
  'Stop waiting after this long, and exit with 6. The job goes on',
).argParser(positiveNumber);

const hasEnded = ({ status }: JobFragment): boolean => status !== 'QUEUED' && status !== 'RUNNING';
const statusLine = (job: JobFragment): Text => [state(job.status), oneLine(` ${noteOn(job)}`.trimEnd())];

/** Resolves once `onEvent` has returned true, or the time is up. It resumes after a lost connection. */
async function followJobs(
  { api, out }: Client,
  variables: JobEventsSubscriptionVariables,
  onEvent: (event: JobEvent) => boolean,
  timeoutSeconds?: number,
): Promise<void> {
  const { follow } = await import('../../client/follow.ts');
  const { failureOf, unlessAborted, withSocket } = await import('../api/socket.ts');
  const onStatus = (status: StreamStatus): void => {
    if (status === 'reconnecting') out.remark(yellow('The connection was lost. Reconnecting...'));
  };
  return withSocket(api, (socket) => {
    let stop = (): void => {};
    const ended = new Promise<void>((resolve, reject) => {
      const stream = follow<JobEvent, never>(
        socket,
        { query: String(JobEventsDocument), variables, apply() {} },
        {
          onEvent: (event) => onEvent(event) && resolve(),
          onStatus,
          onError: (error) => reject(failureOf(error)),
        },
      );
      const timer = timeoutSeconds && setTimeout(resolve, Math.min(timeoutSeconds * 1000, 2 ** 31 - 1));
      stop = () => {
        clearTimeout(timer);
        stream.stop();
      };
    });
    return unlessAborted(api.signal, ended).finally(() => stop());
  });
}

/** Prints the answer once the job has ended, and fails unless it has succeeded. */
export async function waitFor(client: Client, id: string, timeoutSeconds: number | undefined): Promise<void> {
  const { api, out } = client;
  const isOver = ({ job }: JobEvent): boolean => {
    if (job && out.stderr.isLive && !out.json) out.remark(statusLine(job));
    return job !== null && hasEnded(job);
  };
  const deadline = Date.now() + (timeoutSeconds ?? Number.POSITIVE_INFINITY) * 1000;
  let job: Awaited<ReturnType<typeof jobDetails>>;
  // Somebody may retry a dead job before its answer has been read.
  do {
    await followJobs(client, { id }, isOver, timeoutSeconds && Math.max(deadline - Date.now(), 1) / 1000);
    job = await jobDetails(api, id);
  } while (!hasEnded(job) && Date.now() < deadline);

  const { answer, status, reason } = job;
  if (out.json) out.result(job, []);
  if (!hasEnded(job))
    throw new Failure(
      'unfinished',
      `The job ${id} is still ${status.toLowerCase()} after ${timeoutSeconds} s. ${noteOn(job)}`.trim(),
    );
  if (answer && !out.json && status !== 'CANCELLED') {
    const body = Buffer.from(answer.bodyBase64, 'base64');
    printBody(client, body);
    if (answer.truncated)
      out.remark(yellow(`Only the first ${body.length} of the answer's ${answer.size} bytes were kept.`));
  }
  if (status === 'SUCCEEDED') return;
  const hint = status === 'DEAD' ? `\nSee: tenantry job logs ${id}` : '';
  throw new Failure('failed', `The job ${id} is ${status.toLowerCase()}. ${reason}${hint}`);
}

export function addJobWaits({ commandAcrossTenants, ...client }: Group): void {
  const { api, out } = client;

  commandAcrossTenants('wait', 'Wait for a job to end')
    .description('It prints the body of the answer, and fails if the job is dead or cancelled.')
    .argument('<id>', 'The job')
    .addOption(timeoutOption)
    .addHelpText('after', examples('tenantry job wait "$ID" --timeout 600'))
    .action(async (id, { tenant, timeout }) => {
      // A stream would wait for a server that is not there, where a query says what is wrong.
      await jobDetails(api, id, tenant);
      await waitFor(client, id, timeout);
    });

  commandAcrossTenants('watch', 'Print the unfinished jobs, and then each change')
    .option('--function <name>', "Only this function's", someText)
    .addHelpText('after', examples('tenantry job watch --tenant acme --function mail'))
    .action(async ({ tenant, function: functionName }) => {
      await api.query(ViewerDocument, {});
      await followJobs(client, { namespace: tenant, functionName }, (event) => {
        const { kind, at, job } = event;
        if (job) {
          const name = tenant ? job.functionName : `${job.namespaceName}/${job.functionName}`;
          out.event(event, [dim(clockTime(at)), ` ${job.id} ${name} `, statusLine(job)]);
        } else if (out.json) out.stdout.json(event);
        if (kind === 'RESET') out.remark(yellow('Some changes were missed. The unfinished jobs follow.'));
        if (kind === 'SYNCED') out.remark(dim('Watching. Press Ctrl-C to stop.'));
        return false;
      });
    });
}
