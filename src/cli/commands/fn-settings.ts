// The options that `fn deploy` and `fn update` share.
import type { Command } from '@commander-js/extra-typings';
import type { Plan } from '../deploy/deploy.ts';
import type { Shell } from '../shell.ts';
import { accessIn, withAccessOptions } from './access-options.ts';
import { readVariablesFiles, variablesFileOption } from './entries.ts';
import { percentage, seconds } from './fn-canary.ts';
import { jobSettingsFrom, orDefault } from './fn-job-settings.ts';
import { commaList, httpMethod, oneOf, pair, positiveNumber, repeated, wholeNumber } from './values.ts';

/** For a command with no other options yet. Were it generic, its declaration would double in size with each. */
export function withFunctionSettings(command: Command<[], { tenant: string }>) {
  return withAccessOptions(command)
    .option(
      '--style <style>',
      'How the code is called: fission, app, fetch or lambda. At first told from the files',
      oneOf(['FISSION', 'APP', 'FETCH', 'LAMBDA']),
    )
    .option('--entrypoint <name>', 'What to call in the code. At first told from the files')
    .option(
      '--route <path>',
      "Its path below the tenant's prefix, with any {variable} or a final /*. At first /<name>",
    )
    .option(
      '--methods <methods>',
      "Its route's methods, such as get,put. At first GET for the style fission, else all",
      commaList(httpMethod),
    )
    .option('--ttl <span>', "Delete it after this long, such as 12h or 7d. '' keeps it for good")

    .optionsGroup('Variables and secrets:')
    .option('-e, --env <name=value>', 'Set an environment variable. Repeatable', repeated(pair('=')))
    .addOption(variablesFileOption('Set the variables of a dotenv file'))
    .option('--unset-env <name>', 'Remove an environment variable. Repeatable', repeated(String))
    .option(
      '--secrets <names>',
      "All the secrets that it can read, such as a,b. '' for none",
      commaList(String),
    )
    .option('--config-maps <names>', 'All the config maps that it can read, likewise', commaList(String))
    .option(
      '--build-secret <name>',
      "A secret with a private registry's credentials, for the build alone. '' for none",
    )

    .optionsGroup('Limits and scaling:')
    .option('--timeout <seconds>', 'How long one call may take. At first 60', wholeNumber)
    .option(
      '--stream-timeout <seconds>',
      'How long it may take in all once its answer has begun. 0 for no longer',
      wholeNumber,
    )
    .option('--memory <amount>', "Each instance's memory limit, such as 512Mi or 2Gi. '' for the default")
    .option(
      '--executor <executor>',
      'poolmgr takes instances from a warm pool, as at first. newdeploy starts its own',
      oneOf(['POOLMGR', 'NEWDEPLOY']),
    )
    .option('--min-instances <count>', 'The instances that run even with no calls. At first 0', wholeNumber)
    .option(
      '--max-instances <count>',
      'The most instances at once. At first 500 with poolmgr, else 1',
      positiveNumber,
    )
    .option(
      '--requests-per-instance <count>',
      "The calls that one instance takes at once. At first its language's default",
      positiveNumber,
    )
    .option(
      '--idle-timeout <seconds>',
      'How long an instance is kept without a call. At first 120',
      wholeNumber,
    )
    .option('--once-only', 'With poolmgr, use each instance for one call only')
    .option('--no-once-only', 'Stop that again')
    .option(
      '--target-cpu <percent>',
      "The autoscaler's CPU target, on Kubernetes without poolmgr",
      percentage(1, 100),
    )

    .optionsGroup('Jobs:')
    .option(
      '--job-attempts <count>',
      "How many attempts a job has. '' for the default, 3",
      orDefault(positiveNumber),
    )
    .option(
      '--job-age <span>',
      "How long after it was due a job may still start. '' for the default, 1d",
      orDefault(seconds),
    )
    .option(
      '--job-concurrency <count>',
      "The most jobs at once. '' for the default, half of the calls that it can take",
      orDefault(positiveNumber),
    )
    .option('--public-jobs', 'Let anyone make jobs on its public routes')
    .option('--no-public-jobs', 'Stop that again')
    .option('--on-success <function>', "The function that is given each job that succeeds. '' for none")
    .option('--on-dead <function>', "The function that is given each job that dies. '' for none")
    .optionsGroup('Options:');
}

type SettingOptions = ReturnType<ReturnType<typeof withFunctionSettings>['opts']>;

export async function functionSettingsIn(shell: Shell, options: SettingOptions): Promise<Plan['settings']> {
  // Of two with one name, the server takes the later.
  const variables = [
    ...(await readVariablesFiles(shell, options.variablesFile)),
    ...(options.env ?? []).map(([name, value]) => ({ name, value })),
    ...(options.unsetEnv ?? []).map((name) => ({ name })),
  ];
  return {
    ...accessIn(options),
    style: options.style,
    route: options.route,
    methods: options.methods,
    ttl: options.ttl,
    variables: variables.length > 0 ? variables : undefined,
    secrets: options.secrets,
    configMaps: options.configMaps,
    buildSecret: options.buildSecret,
    timeoutSeconds: options.timeout,
    streamSeconds: options.streamTimeout,
    memory: options.memory,
    executor: options.executor,
    minInstances: options.minInstances,
    maxInstances: options.maxInstances,
    requestsPerInstance: options.requestsPerInstance,
    idleSeconds: options.idleTimeout,
    onceOnly: options.onceOnly,
    targetCpuPercent: options.targetCpu,
    jobSettings: jobSettingsFrom(options),
  };
}
