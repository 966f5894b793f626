// A tenant with some of everything, for tests of what is kept and moved. It needs no test runner.
import * as op from '../generated/operations.ts';
import { zip } from './zip.ts';

/** Sends a mutation that must succeed. */
export type Change = (operation: unknown, input: object) => Promise<unknown>;

const answering = (expression: string) =>
  `module.exports = async (context) => ({ status: 200, body: String(${expression}) });`;

/** The files are below the tenant's name, which an import may change. */
const configured = `const fs = require('node:fs');
const read = (root, path) => fs.readFileSync([root, fs.readdirSync(root)[0], path].join('/'), 'utf8');
const { GREETING, TENANTRY_SECRETS_DIR: secrets, TENANTRY_CONFIGS_DIR: configs } = process.env;
${answering("[GREETING, read(secrets, 'db/password'), read(configs, 'site/title')].join(' ')")}`;

/** Too large for a Package's literal. */
export function largeZip(text: string): string {
  const files = [
    { name: 'lib/app.js', content: `exports.run = async () => ({ status: 200, body: '${text}' });` },
    { name: 'padding.txt', content: 'x'.repeat(270_000), method: 0 },
  ];
  return zip(files).toString('base64');
}

export async function furnish(change: Change, namespace: string): Promise<void> {
  const quota = [{ resource: 'count/functions.fission.io', limit: '33' }];
  await change(op.OnboardTenantDocument, {
    name: namespace,
    quota,
    labels: [{ key: 'team', value: 'a' }],
    wait: true,
  });
  const make = (operation: unknown, name: string, input: object) =>
    change(operation, { namespace, name, ...input });
  const node = { language: 'NODEJS', public: true };

  await make(op.SetSecretDocument, 'db', { entries: [{ key: 'password', value: 'sésame' }] });
  await make(op.SetConfigMapDocument, 'site', { entries: [{ key: 'title', value: 'Café' }] });
  await make(op.CreateFunctionDocument, 'configured', {
    ...node,
    code: configured,
    variables: [{ name: 'GREETING', value: 'Hello' }],
    secrets: ['db'],
    configMaps: ['site'],
    route: '/greet/{who}',
    methods: ['GET', 'POST'],
    timeoutSeconds: 17,
    idleSeconds: 300,
    requestsPerInstance: 7,
    maxInstances: 3,
    ttl: '36500d',
  });

  // Seven revisions, of which the first two are no longer kept and the last was rolled back.
  await make(op.CreateFunctionDocument, 'versions', { ...node, code: answering("'v1'") });
  for (let number = 2; number <= 7; number++)
    await make(op.UpdateFunctionDocument, 'versions', { code: answering(`'v${number}'`) });
  await make(op.RollbackFunctionDocument, 'versions', {});

  await make(op.CreateFunctionDocument, 'large', {
    ...node,
    archiveBase64: largeZip('large'),
    entrypoint: 'lib/app.run',
  });
  await make(op.UpdateEnvironmentDocument, 'nodejs-env', { memory: '300Mi' });

  await make(op.CreateEnvironmentDocument, 'own', { language: 'NODEJS', poolSize: 0, cpu: '500m' });
  const service = { environment: 'own', executor: 'NEWDEPLOY', maxInstances: 2, targetCpuPercent: 70 };
  await make(op.CreateFunctionDocument, 'service', { ...service, code: answering("'service'") });
  await make(op.CreateFunctionDocument, 'routeless', {
    ...node,
    code: answering("'routeless'"),
    onceOnly: true,
  });
  await make(op.DeleteHttpTriggerDocument, 'routeless-route', {});

  const weights = [
    { name: 'large', weight: 100 },
    { name: 'versions', weight: 0 },
  ];
  await make(op.CreateHttpTriggerDocument, 'canary', {
    prefix: '/canary',
    keepPrefix: true,
    public: true,
    functions: weights,
  });
  await make(op.CreateHttpTriggerDocument, 'hosted', {
    route: '/h',
    host: 'shop.example.com',
    functions: [{ name: 'service' }],
  });
  await make(op.CreateTimeTriggerDocument, 'leap-day', {
    functionName: 'routeless',
    cron: '0 3 29 2 *',
    method: 'PUT',
    subpath: '/tick',
  });
}

/** What its public routes answer, by their paths below its prefix. */
export const sampleAnswers = {
  '/greet/you': 'Hello sésame Café',
  '/versions': 'v6',
  '/large': 'large',
  '/canary/any': 'large',
};

/** All of a tenant that is the same wherever it lives. */
export const portraitQuery = `query Portrait($name: String!) {
  namespace(name: $name) {
    phase owner suspended
    environments { nodes { name language image poolSize cpu memory } }
    httpTriggers { nodes { name route prefix keepPrefix host methods public functions { name weight } } }
    timeTriggers { nodes { name cron functionName method subpath } }
    functions { nodes {
      name language image executor entrypoint route methods public expiresAt timeoutSeconds idleSeconds
      minInstances maxInstances requestsPerInstance onceOnly targetCpuPercent secrets configMaps
      environment { name } variables { name value }
      revision revisions { number active author createdAt entrypoint code }
    } }
  }
  secrets(namespace: $name) { name keys }
  configMaps(namespace: $name) { name entries { key value } }
}`;
