import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, Option } from '@commander-js/extra-typings';
import type { DeploymentFragment } from '../api/generated/operations.ts';
import { inferName, languages, languageWords } from '../deploy/infer.ts';
import { Failure, reportFailure } from '../failure.ts';
import { dim } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Client, Group } from './client.ts';
import { canaryFrom, percentage, seconds } from './fn-canary.ts';
import { functionSettingsIn, withFunctionSettings } from './fn-settings.ts';
import { oneOf, positiveNumber, repeated, someText } from './values.ts';

export function addDeploy({ commandInTenant, ...client }: Group): void {
  const { out, shell } = client;
  // It is required until --image is seen, so that its absence is reported before any server is asked.
  const pathArgument = new Argument('[path]', 'A source file, a folder or a .zip. Not needed with --image');
  pathArgument.argRequired();
  const deployCommand = commandInTenant('deploy', 'Deploy a file, folder, zip or container image', {
    offlineWith: 'dryRun',
  });
  // Apart from the chain below, since the type checker cannot follow one with so many options.
  const withSettings = withFunctionSettings(deployCommand);
  deployCommand
    .description(
      'It creates the function or updates it, once its code has been seen to load, and prints its URL. What is not given stays as it is.',
    )
    .addArgument(pathArgument)
    .on('option:image', () => pathArgument.argOptional())
    .option('--name <name>', "Default: the file's, folder's or image's")
    .option('--language <language>', `${languageWords}. Default: told from the files`, oneOf(languages))
    .addOption(
      new Option('--environment <name>', "One of the tenant's environments, in place of --language")
        .argParser(someText)
        .conflicts('language'),
    )
    .option('-w, --watch', 'Deploy again on each save')
    .addOption(new Option('--dry-run', 'Only list the files that it would send').conflicts('watch'))
    .option('--no-lint', 'Skip the check of syntax and entrypoint')
    .addOption(
      new Option('--no-check', 'Let the code take over with no proof that it loads').conflicts('canary'),
    )
    .optionsGroup('Container image, on Kubernetes:')
    .addOption(
      new Option('--image <image>', 'An image that serves HTTP, in place of code')
        .argParser(someText)
        .conflicts(['language', 'environment', 'entrypoint', 'style', 'watch', 'dryRun']),
    )
    .option('--port <port>', 'The port on which it listens. At first 8888', positiveNumber)
    .option(
      '--command <word>',
      "Repeat it for each word of a command to run. '' for the image's own",
      repeated(String),
    )
    .optionsGroup('Canary:')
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
    .optionsGroup('Options:')
    .addHelpText(
      'after',
      examples(
        'tenantry fn deploy hello.js --tenant acme --public',
        "tenantry fn deploy orders/ --tenant acme --route '/orders/{id}' --methods get,put --secrets db",
        'tenantry fn deploy . --tenant acme --name preview --variables-file .env --ttl 12h --watch',
        'tenantry fn deploy orders/ --tenant acme --canary 10 --step 30 --step-every 5m',
        'tenantry fn deploy mail.js --tenant acme --job-attempts 10 --job-age 6h --on-dead report',
        'tenantry fn deploy --image example.com/shop:1.2 --port 8080 --tenant acme',
      ),
    )
    .action(async (path = '', own) => {
      const options = { ...own, ...withSettings.opts() };
      const {
        tenant: namespace,
        language,
        environment,
        entrypoint,
        lint,
        check,
        image,
        port,
        command,
        variablesFile,
      } = options;
      if (image && path) throw new Failure('usage', 'Give a path or --image, and not both.');
      if (!image && (port || command)) throw new Failure('usage', '--port and --command need --image.');
      if (options.watch && variablesFile?.includes('-'))
        throw new Failure('usage', '--watch reads --variables-file at each save, so it must be a file.');
      const readSettings = () => functionSettingsIn(shell, options);
      if (options.dryRun) {
        const [{ dryRun }] = await Promise.all([import('../deploy/dry-run.ts'), readSettings()]);
        return dryRun(client, path, options);
      }
      const { deployOnce } = await import('../deploy/deploy.ts');
      const { deployImage, nameOfImage } = await import('../deploy/image.ts');
      const name = options.name ?? (image ? nameOfImage(image) : inferName(shell.cwd, path));
      const plan = { namespace, name, check, canary: canaryFrom(options) };
      const deploy = async () => {
        const settings = await readSettings();
        return image
          ? deployImage(client, {
              ...plan,
              settings,
              image,
              port,
              command: command?.join('') === '' ? [] : command,
            })
          : deployOnce(client, {
              ...plan,
              settings,
              path,
              language,
              environment,
              entrypoint,
              lint,
              variablesFile,
            });
      };
      if (options.watch) return deployOnEachSave(client, path, deploy);
      const fn = await deploy();
      // Scripts take all of standard output for the URL.
      if (fn.tenantUrl) out.remark(`In a browser, use ${fn.tenantUrl}`);
      out.result(fn, fn.url ? [fn.url] : []);
    });
}

async function deployOnEachSave(
  { out, shell }: Client,
  path: string,
  deploy: () => Promise<DeploymentFragment>,
): Promise<void> {
  const location = resolve(shell.cwd, path);
  const { saves } = await import('../deploy/saves.ts');
  let isFirst = true;
  for await (const _ of saves(location, shell.signal)) {
    try {
      const fn = await deploy();
      out.event(fn, fn.url ?? '');
    } catch (error) {
      // A slip in the code is mended by the next save. A wrong path, tenant or token is not.
      if (!(error instanceof Failure) || (isFirst && (error.kind !== 'failed' || !existsSync(location))))
        throw error;
      reportFailure(error, shell);
    }
    isFirst = false;
    out.remark(dim(`Watching ${path}. Press Ctrl-C to stop.`));
  }
}
