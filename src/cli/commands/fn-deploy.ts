import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { deployOnce, type Plan } from '../deploy/deploy.ts';
import { dryRun } from '../deploy/dry-run.ts';
import { inferName, languages } from '../deploy/infer.ts';
import { saves } from '../deploy/saves.ts';
import { Failure, reportFailure } from '../failure.ts';
import { dim } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Client, Group } from './client.ts';
import { canaryFrom, percentage, seconds } from './fn-canary.ts';
import { jobSettingsFrom, orDefault } from './fn-job-settings.ts';
import { commaList, httpMethod, oneOf, pair, positiveNumber, repeated, wholeNumber } from './values.ts';

const styles = ['FISSION', 'APP', 'FETCH', 'LAMBDA'] as const;

export function addDeploy({ commandInTenant, ...client }: Group): void {
  commandInTenant('deploy', 'Deploy a file, folder or zip', { offlineWith: 'dryRun' })
    .description(
      'It creates the function or updates it, once its code has been seen to load, and prints its URL. What is not given stays as it is.',
    )
    .argument('<path>', 'A source file, a folder or a .zip')
    .option('--name <name>', "Default: the file's or folder's")
    .option(
      '--language <language>',
      'nodejs, python, go, php or ruby. Default: told from the files',
      oneOf(languages),
    )
    .option(
      '--style <style>',
      'How the code is called: fission, app, fetch or lambda. At first told from the files',
      oneOf(styles),
    )
    .option('--entrypoint <name>', 'What to call in the code. At first told from the files')
    .option('--public', 'Let anyone call it, with no token')
    .addOption(new Option('--private', 'Make it need a token again, as it does at first').conflicts('public'))
    .option(
      '--route <path>',
      "Its path below the tenant's prefix, with any {variable} or a final /*. At first /<name>",
    )
    .option(
      '--methods <methods>',
      "Its route's methods, such as get,put. At first GET for the style fission, else all",
      commaList(httpMethod),
    )
    .option(
      '--cors <origins>',
      "The origins whose pages may call it, such as https://a.example or '*'. '' for none",
      commaList(String),
    )
    .option('--cors-credentials', 'Let those pages call it with cookies')
    .option('--no-cors-credentials', 'Stop that again')
    .option('--timeout <seconds>', 'How long one call may take. At first 60', wholeNumber)
    .option(
      '--stream-timeout <seconds>',
      'How long it may take in all once its answer has begun. 0 for no longer',
      wholeNumber,
    )
    .option('--memory <amount>', "Each instance's memory limit, such as 512Mi or 2Gi. '' for the default")
    .option('--ttl <span>', "Delete it after this long, such as 12h or 7d. '' keeps it for good")
    .option('-e, --env <name=value>', 'Set an environment variable. Repeatable', repeated(pair('=')))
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
    .option('-w, --watch', 'Deploy again on each save')
    .addOption(new Option('--dry-run', 'Only list the files that it would send').conflicts('watch'))
    .option('--no-lint', 'Skip the check of syntax and entrypoint')
    .addOption(
      new Option('--no-check', 'Let the code take over with no proof that it loads').conflicts('canary'),
    )
    .option('--canary <percent>', 'Give the new code only this share of the calls', percentage(1, 99))
    .option(
      '--step <percent>',
      "Add this to the canary's share at each step. Default: only by hand",
      percentage(0, 100),
    )
    .option('--step-every <span>', 'How long a step lasts at least. Default: 60s', seconds)
    .option(
      '--max-errors <percent>',
      'Roll the canary back if more of its calls fail. Default: 10',
      percentage(0, 100),
    )
    .option(
      '--min-calls <count>',
      'The calls that it needs in a step to be judged. Default: 20',
      positiveNumber,
    )
    .addHelpText(
      'after',
      examples(
        'tenantry fn deploy hello.js --tenant acme --public',
        "tenantry fn deploy orders/ --tenant acme --route '/orders/{id}' --methods get,put --secrets db",
        'tenantry fn deploy . --tenant acme --name preview --env STAGE=test --ttl 12h --watch',
        'tenantry fn deploy orders/ --tenant acme --canary 10 --step 30 --step-every 5m',
        'tenantry fn deploy mail.js --tenant acme --job-attempts 10 --job-age 6h --on-dead report',
      ),
    )
    .action(async (path, options) => {
      if (options.dryRun) return dryRun(client, path, options);
      const {
        tenant: namespace,
        language,
        entrypoint,
        lint,
        route,
        methods,
        ttl,
        secrets,
        configMaps,
      } = options;
      const variables = [
        ...(options.env ?? []).map(([name, value]) => ({ name, value })),
        ...(options.unsetEnv ?? []).map((name) => ({ name })),
      ];
      const cors = { allowOrigins: options.cors, allowCredentials: options.corsCredentials };
      const settings = {
        public: options.private ? false : options.public,
        timeoutSeconds: options.timeout,
        streamSeconds: options.streamTimeout,
        cors: (options.cors ?? options.corsCredentials) === undefined ? undefined : cors,
        memory: options.memory,
        style: options.style,
        buildSecret: options.buildSecret,
        variables: variables.length > 0 ? variables : undefined,
        jobSettings: jobSettingsFrom(options),
        route,
        methods,
        ttl,
        secrets,
        configMaps,
      };
      const name = options.name ?? inferName(client.shell.cwd, path);
      const plan = {
        path,
        namespace,
        name,
        language,
        entrypoint,
        lint,
        check: options.check,
        canary: canaryFrom(options),
        settings,
      };
      if (options.watch) return deployOnEachSave(client, plan);
      const fn = await deployOnce(client, plan);
      // Scripts take all of standard output for the URL.
      if (fn.tenantUrl) client.out.remark(`In a browser, use ${fn.tenantUrl}`);
      client.out.result(fn, fn.url ? [fn.url] : []);
    });
}

async function deployOnEachSave(client: Client, plan: Plan): Promise<void> {
  const { out, shell } = client;
  const location = resolve(shell.cwd, plan.path);
  let isFirst = true;
  for await (const _ of saves(location, shell.signal)) {
    try {
      const fn = await deployOnce(client, plan);
      out.event(fn, fn.url ?? '');
    } catch (error) {
      // A slip in the code is mended by the next save. A wrong path, tenant or token is not.
      if (!(error instanceof Failure) || (isFirst && (error.kind !== 'failed' || !existsSync(location))))
        throw error;
      reportFailure(error, shell);
    }
    isFirst = false;
    out.remark(dim(`Watching ${plan.path}. Press Ctrl-C to stop.`));
  }
}
