import type { JobFollower, JobStep } from '../../../history/events/job-feed.ts';
import type { Job } from '../../../history/queue/job.ts';
import { noSuchJob } from '../../../jobs/job-service.ts';
import { interruptible } from '../../../lib/interruptible.ts';
import { visibleTenancy } from '../../auth/caller.ts';
import { builder, described } from './builder.ts';
import { JobType, jobSearchOf, visibleJob } from './job.ts';
import { given } from './payload.ts';
import { afterHelp, cursorField, kindOf, streamKinds } from './stream.ts';

const EventKindEnum = builder.enumType('JobEventKind', {
  description: 'What a JobEvent tells. A change has the name of the status that the job entered.',
  values: described({
    ...streamKinds,
    QUEUED: 'It was accepted or retried, or waits again after an attempt or for want of an instance.',
    RUNNING: 'An attempt began.',
    SUCCEEDED: 'It succeeded.',
    DEAD: 'It failed for good.',
    CANCELLED: 'It was cancelled.',
  }),
});

const EventType = builder.objectRef<JobStep>('JobEvent').implement({
  description: 'One step in a stream of jobs.',
  fields: (t) => ({
    kind: t.field({ type: EventKindEnum, description: 'What it tells.', resolve: (step) => kindOf(step) }),
    cursor: t.string(cursorField),
    at: t.field({
      type: 'DateTime',
      description: 'When the change was stored; for the other kinds, when the event was sent.',
      resolve: (step, _args, { services }) =>
        step.step === 'change' ? step.change.at : services().clock.now(),
    }),
    job: t.field({
      type: JobType,
      nullable: true,
      description:
        'The job as it was at this event; its request, answer and links are live. Null on SYNCED and RESET.',
      resolve: (step) =>
        step.step === 'snapshot' ? step.item : step.step === 'change' ? step.change.job : null,
    }),
  }),
});

builder.subscriptionField('jobEvents', (t) =>
  t.field({
    type: EventType,
    description:
      'The queued and running jobs that the caller may see, and every change of a job, by the rules of `namespaceEvents`. ' +
      'A job that changes while the snapshot is sent may be in it again, in its new status.',
    args: {
      namespace: t.arg.string({ description: "Only this tenant's jobs." }),
      functionName: t.arg.string({ description: 'Only the jobs of functions of this name.' }),
      id: t.arg.id({
        description: 'Only this job, which the snapshot has in any status. NOT_FOUND if there is none.',
      }),
      snapshot: t.arg.boolean({
        description: 'False leaves snapshots empty, for a client that only wants the changes.',
      }),
      after: t.arg.string({ description: afterHelp }),
    },
    async subscribe(_root, args, context) {
      const { namespace, functionName, id, after, snapshot = true } = given(args);
      const { caller, services, system } = context;
      const { jobFeed, manager } = services();
      const tenancy = visibleTenancy(manager.records, caller);
      const wants = (job: Job): boolean =>
        job.tenancy === (tenancy ?? job.tenancy) &&
        job.tenant === (namespace ?? job.tenant) &&
        job.functionName === (functionName ?? job.functionName) &&
        job.id === (id ?? job.id);
      const only = id === undefined ? undefined : await visibleJob(context, id);
      if (id !== undefined && !(only && wants(only))) throw noSuchJob(id);
      const follower: JobFollower = {
        after,
        tenant: only?.tenant ?? caller.namespace?.name ?? namespace,
        snapshot() {
          if (!snapshot) return undefined;
          return id === undefined ? jobSearchOf(context, { namespace, functionName }) : { id };
        },
        wants,
      };
      return interruptible(system.readiness.stopping, (signal) => jobFeed.follow(follower, signal));
    },
    resolve: (step: JobStep) => step,
  }),
);
