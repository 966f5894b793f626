import { existsSync } from 'node:fs';
import { deployOnce, type Plan } from '../deploy/deploy.ts';
import { inferName, languages } from '../deploy/infer.ts';
import { saves } from '../deploy/saves.ts';
import { Failure, reportFailure } from '../failure.ts';
import type { FlagValues } from '../syntax/command.ts';
import {
  anyText,
  commaList,
  httpMethod,
  oneOf,
  pair,
  repeated,
  required,
  short,
  single,
  text,
  toggle,
  wholeNumber,
} from '../syntax/parameters.ts';
import { dim } from '../terminal/text.ts';
import { type Client, commandInTenant } from './client-command.ts';

const settingFlags = {
  public: toggle('Let anyone call it, with no token'),
  private: toggle('Make it need a token again, as it does at first'),
  route: text('PATH', "Its path below the tenant's prefix, with any {variable}. At first /<name>"),
  methods: commaList('METHOD', 'The methods that its route allows. At first GET', httpMethod),
  timeout: single('SECONDS', 'How long one call may take. At first 60', wholeNumber),
  ttl: text('SPAN', "Delete it after this long, such as 12h or 7d. '' keeps it for good"),
  env: short('e', repeated('NAME=VALUE', 'Set an environment variable', pair('='))),
  'unset-env': repeated('NAME', 'Remove an environment variable', anyText),
  secrets: commaList('NAME', "All the secrets that it can read. '' for none", anyText),
  'config-maps': commaList('NAME', "All the config maps that it can read. '' for none", anyText),
};

export const deploy = commandInTenant(
  {
    about: 'It creates the function or updates it, and prints its URL. What is not given stays as it is.',
    args: { path: required('A source file, a folder or a .zip') },
    flags: {
      name: text('NAME', "Default: the file's or folder's"),
      language: single(
        'LANGUAGE',
        'nodejs, python, go, php or ruby. Default: told from the files',
        oneOf(languages),
      ),
      entrypoint: text('NAME', 'What to call in the code. At first told from the files'),
      ...settingFlags,
      watch: short('w', toggle('Deploy again on each save')),
      'no-lint': toggle('Skip the check of syntax and entrypoint'),
    },
    examples: [
      'tenantry fn deploy hello.js --tenant acme --public',
      "tenantry fn deploy orders/ --tenant acme --route '/orders/{id}' --methods get,put --secrets db",
      'tenantry fn deploy . --tenant acme --name preview --env STAGE=test --ttl 12h --watch',
    ],
  },
  async ({ api, out, namespace, args: { path }, flags }) => {
    const { language, entrypoint } = flags;
    const name = flags.name ?? inferName(path);
    const plan = {
      path,
      namespace,
      name,
      language,
      entrypoint,
      lint: !flags['no-lint'],
      settings: settingsOf(flags),
    };
    if (flags.watch) return deployOnEachSave({ api, out }, plan);
    const fn = await deployOnce({ api, out }, plan);
    out.result(fn, fn.url ? [fn.url] : []);
  },
);

function settingsOf(flags: FlagValues<typeof settingFlags>): Plan['settings'] {
  if (flags.public && flags.private) throw new Failure('usage', 'Give only one of --public and --private.');
  const variables = [
    ...flags.env.map(([name, value]) => ({ name, value })),
    ...flags['unset-env'].map((name) => ({ name })),
  ];
  return {
    public: flags.public || flags.private ? flags.public : undefined,
    route: flags.route,
    methods: flags.methods,
    timeoutSeconds: flags.timeout,
    ttl: flags.ttl,
    variables: variables.length > 0 ? variables : undefined,
    secrets: flags.secrets,
    configMaps: flags['config-maps'],
  };
}

async function deployOnEachSave({ api, out }: Client, plan: Plan): Promise<void> {
  let isFirst = true;
  for await (const _ of saves(plan.path)) {
    try {
      const fn = await deployOnce({ api, out }, plan);
      out.event(fn, fn.url ?? '');
    } catch (error) {
      // A slip in the code is mended by the next save. A wrong path, tenant or token is not.
      if (!(error instanceof Failure) || (isFirst && (error.kind !== 'failed' || !existsSync(plan.path))))
        throw error;
      reportFailure(error);
    }
    isFirst = false;
    out.remark(dim(`Watching ${plan.path}. Press Ctrl-C to stop.`));
  }
}
