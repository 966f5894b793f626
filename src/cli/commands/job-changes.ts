import {
  CancelJobDocument,
  CancelJobsDocument,
  EnqueueJobDocument,
  RetryJobDocument,
  RetryJobsDocument,
} from '../api/generated/operations.ts';
import { refused } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { count, relativeTime, utcTime } from '../terminal/format.ts';
import { dim, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import { type Group, tenantOfToken } from './client.ts';
import { requestFrom, withRequest } from './http-message.ts';
import { timeoutOption, waitFor } from './job-waits.ts';
import { moment } from './times.ts';
import { positiveNumber, someOf, someText } from './values.ts';

export function addEnqueue({ commandInTenant, ...client }: Group): void {
  const { api, out, shell } = client;
  withRequest(commandInTenant('enqueue', 'Have a function called until it succeeds'))
    .description("It prints the job's id once the job is stored.")
    .option('--at <when>', 'Not before a time, or a span from now such as 10m', moment('ahead'))
    .option('--max-attempts <number>', "Default: the function's setting", positiveNumber)
    .option('--key <key>', 'An idempotency key: the function gets only one job for it', someText)
    .option('-w, --wait', 'Wait for its end and print its answer, as "tenantry job wait" does')
    .addOption(timeoutOption)
    .addHelpText(
      'after',
      examples(
        `tenantry job enqueue mail --tenant acme --data '{"to": "ada@example.com"}' --key welcome-ada`,
        'tenantry job enqueue report --tenant acme --at 2h --max-attempts 5',
        'tenantry job enqueue report --tenant acme --wait',
      ),
    )
    .action(async (functionName, path, options) => {
      const { tenant: namespace, at: runAt, maxAttempts, key: idempotencyKey, wait, timeout } = options;
      if (timeout && !wait) throw new Failure('usage', '--timeout is how long --wait waits, so give both.');
      const request = { path, ...(await requestFrom(shell, options)) };
      const input = { namespace, functionName, runAt, maxAttempts, idempotencyKey, ...request };
      const { job, isNew } = await api.change(EnqueueJobDocument, input);
      if (!isNew) out.remark(yellow('A job with this key exists, so no other was made.'));
      else if (runAt && job.dueAt)
        out.remark(dim(`It is due at ${utcTime(job.dueAt)} (${relativeTime(job.dueAt)}).`));
      if (!wait) return out.result({ ...job, isNew }, [job.id]);
      out.remark(dim(`Waiting for the job ${job.id}.`));
      await waitFor(client, job.id, timeout);
    });
}

/** Nothing is done to all of a tenant's jobs because a shell variable was empty. */
function requireIdOrAll(id: string | undefined, all: boolean | undefined, filters: unknown[]): void {
  if ((id === undefined) === !all) throw new Failure('usage', "Give either a job's id or --all.");
  if (!all && filters.some(Boolean))
    throw new Failure('usage', 'A filter goes with --all, and not with an id.');
}

export function addJobChanges({ api, out, commandAcrossTenants }: Group): void {
  commandAcrossTenants('retry', 'Queue a dead job again, or all of them')
    .description('Each gets all of its attempts again.')
    .argument('[id]', 'The job')
    .option('--all', "All of the tenant's dead jobs")
    .option('--function <name>', "With --all: only this function's", someText)
    .addHelpText(
      'after',
      examples('tenantry job retry "$ID"', 'tenantry job retry --all --function mail --tenant acme'),
    )
    .action(async (id, { tenant, all, function: functionName }) => {
      requireIdOrAll(id, all, [functionName]);
      if (id !== undefined) {
        const { job } = await api.change(RetryJobDocument, { id, namespace: tenant });
        return out.done(job, `The job ${id} is queued again.`);
      }
      const namespace = tenant ?? (await tenantOfToken(api));
      const { retried } = await api.change(RetryJobsDocument, { namespace, functionName });
      out.done(retried, `Queued ${count(retried.count, 'dead job')} again.`);
      if (retried.stoppedBy)
        throw refused([
          { ...retried.stoppedBy, message: `The rest are still dead. ${retried.stoppedBy.message}` },
        ]);
    });

  commandAcrossTenants('cancel', 'Cancel a job, or all unfinished ones')
    .description("A running job's call is cut off. A dead job is given up, and its request is deleted.")
    .argument('[id]', 'The job')
    .option('--all', "All of the tenant's queued and running jobs")
    .option('--function <name>', "With --all: only this function's", someText)
    .option(
      '--status <statuses>',
      'With --all: any of queued, running and dead. Default: the first two',
      someOf(['QUEUED', 'RUNNING', 'DEAD']),
    )
    .addHelpText(
      'after',
      examples('tenantry job cancel "$ID"', 'tenantry job cancel --all --status dead --tenant acme'),
    )
    .action(async (id, { tenant, all, function: functionName, status }) => {
      requireIdOrAll(id, all, [functionName, status]);
      if (id !== undefined) {
        const { job } = await api.change(CancelJobDocument, { id, namespace: tenant });
        return out.done(job, `The job ${id} is cancelled.`);
      }
      const namespace = tenant ?? (await tenantOfToken(api));
      const cancelled = await api.change(CancelJobsDocument, { namespace, functionName, status });
      out.done(cancelled, `Cancelled ${count(cancelled.cancelledCount, 'job')}.`);
    });
}
