import { type JobPolicy, jobBounds } from '../../../jobs/policy.ts';
import { builder } from './builder.ts';

const help = {
  maxAttempts:
    'How many attempts of a job may fail before it is dead, unless the job has a number of its own.',
  maxAgeSeconds: 'How long after it was first due a job may still be started.',
  concurrency:
    'The most jobs that run at once. A function that can take several calls keeps room for a direct one.',
  allowPublic: 'Whether a request to a public route, which needs no credential, may ask for a job.',
  onSuccess: 'The function of the same tenant that is given each job that succeeds.',
  onDead: 'The function of the same tenant that is given each job that dies.',
};
const usualConcurrency = 'half of the calls that it can take, and at most 100';

export const JobSettingsType = builder.objectRef<JobPolicy>('JobSettings').implement({
  description: "How a function's jobs are run, with the defaults filled in.",
  fields: (t) => ({
    maxAttempts: t.exposeInt('maxAttempts', { description: help.maxAttempts }),
    maxAgeSeconds: t.exposeInt('maxAgeSeconds', { description: help.maxAgeSeconds }),
    concurrency: t.exposeInt('concurrency', {
      nullable: true,
      description: `${help.concurrency} Null for ${usualConcurrency}.`,
    }),
    allowPublic: t.exposeBoolean('allowPublic', { description: help.allowPublic }),
    onSuccess: t.exposeString('onSuccess', { nullable: true, description: help.onSuccess }),
    onDead: t.exposeString('onDead', { nullable: true, description: help.onDead }),
  }),
});

export const JobSettingsInput = builder.inputType('JobSettingsInput', {
  description:
    "A change to how a function's jobs are run. What is omitted stays as it is, and null returns to the default, or to what Fission's `spec.invocation` says. Jobs that exist keep their attempts and their age.",
  fields: (t) => ({
    maxAttempts: t.int({ description: `${help.maxAttempts} Up to ${jobBounds.maxAttempts}; by default 3.` }),
    maxAgeSeconds: t.int({
      description: `${help.maxAgeSeconds} Up to ${jobBounds.maxAgeSeconds / 86_400} days; by default one day.`,
    }),
    concurrency: t.int({
      description: `${help.concurrency} Up to ${jobBounds.concurrency}; by default ${usualConcurrency}.`,
    }),
    allowPublic: t.boolean({
      description: `${help.allowPublic} By default only a route with Fission's \`invocationMode: async\` makes jobs, and false stops that too.`,
    }),
    onSuccess: t.string({ description: `${help.onSuccess} By default none.` }),
    onDead: t.string({ description: `${help.onDead} By default none.` }),
  }),
});
