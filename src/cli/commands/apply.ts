import { examples } from '../usage.ts';
import { clientCommand } from './client.ts';
import { someText } from './values.ts';

const format = `
A manifest for one tenant. Its paths start from the file's folder:

  name: shop                        # Marks what it makes, for --prune
  secrets:
    stripe:
      key: { variable: STRIPE_KEY } # Or { file: key.txt }
  configMaps:
    prices: { currency: EUR }
  functions:
    hello:
      path: hello.js                # A file, a folder or a .zip
      public: true
      variables: { STAGE: live }
      secrets: [stripe]             # As the file $TENANTRY_SECRETS_DIR/<tenant>/stripe/key
      configMaps: [prices]          # Likewise, below $TENANTRY_CONFIGS_DIR
  schedules:
    nightly: { functionName: hello, cron: "0 3 * * *" }

A manifest for many has the same keys under each tenant, and may have plans:

  name: platform
  plans:
    pro: { limits: { instances: 20 } }
  tenants:
    acme:
      plan: pro
      functions:
        hello: { path: hello.js }
      routes:
        home: { route: /, public: true, functions: [{ name: hello }] }
      domains:
        www.acme.example: { functionName: hello }

A key that is left out has its default, so taking "public: true" out makes a function private.
"tenantry init" writes a first manifest.`;

export const applyCommand = clientCommand((command, client) =>
  command
    .description(
      'It checks the whole file first, shows the difference, and changes only what differs. An apply that was cut short is finished by the next.',
    )
    .option(
      '-f, --file <path>',
      'The manifest, or - for standard input. Default: tenantry.yaml, .yml or .json',
      someText,
    )
    .option(
      '-t, --tenant <name>',
      "The tenant of a manifest for one. Default: TENANTRY_TENANT, the context's, or the token's own. Of a manifest for many, apply only this tenant's part",
      someText,
    )
    .option('--dry-run', 'Only check and show the difference. Exits with 7 if there is one')
    .option('--prune', 'Remove what this manifest made and no longer lists. A tenant is only detached')
    .option('-y, --yes', 'Prune without asking on a terminal')
    .option('--revive', 'Bring back the retired tenants that it lists, with their data')
    .option('--adopt', 'Make this manifest the owner of all that it lists, whoever made it')
    .option('--no-lint', 'Skip the check of syntax and entrypoints')
    .addHelpText(
      'after',
      `${format}\n${examples(
        'tenantry apply --tenant acme --dry-run',
        'STRIPE_KEY=sk_123 tenantry apply --tenant acme',
        'tenantry apply -f platform/tenantry.yaml --prune --yes',
      )}`,
    )
    .action(async (options) => (await import('../apply/index.ts')).apply(client, options)),
);
