// Gets code, secrets and config maps into an instance, and owns the runtime protocol that hosts speak. In a
// pod it runs as the sidecar `tenantry fetcher`; the embedded backend calls the same code directly.
//
// It loads nothing of the server, so that a pod starts quickly, and it obeys only signed requests.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf, StartError } from '../lib/errors.ts';
import { podApi } from './pod-api.ts';
import { fetcherPort, publicKeyVariable, runtimePort, type SpecializeRequest } from './protocol.ts';
import { createFetcher, type FetcherOptions } from './server.ts';
import { warmUp } from './warm-up.ts';

const usage =
  'Usage: tenantry fetcher -secret-dir DIR -cfgmap-dir DIR [-specialize-on-startup -specialize-request JSON] SHARED_DIR';

export async function runFetcher(args: string[]): Promise<void> {
  let options: FetcherOptions;
  try {
    options = readOptions(args);
  } catch (error) {
    throw new StartError(`The fetcher cannot start: ${messageOf(error)}`);
  }
  // As the container's first process it gets no default handler.
  process.on('SIGTERM', () => process.exit(0));
  if (!options.atStartup)
    await warmUp(options).catch((error: unknown) => console.error(`The warm-up failed: ${messageOf(error)}`));
  const { server, started } = createFetcher(options);
  server.listen(fetcherPort);

  await started.catch((error: unknown) => {
    // The kubelet restarts us, but a runtime takes only one specialization. Keep the first, true, reason.
    const note = join(options.sharedDir, '.load-error');
    if (!existsSync(note)) writeFileSync(note, messageOf(error));
    console.error(readFileSync(note, 'utf8'));
    process.exit(1);
  });
}

function readOptions(args: string[]): FetcherOptions {
  const { values, positionals } = parseArgs({
    // Fission's flags are Go's, with a single dash.
    args: args.map((arg) => arg.replace(/^-(?=\w)/, '--')),
    allowPositionals: true,
    options: {
      'secret-dir': { type: 'string' },
      'cfgmap-dir': { type: 'string' },
      'specialize-on-startup': { type: 'boolean' },
      'specialize-request': { type: 'string' },
    },
  });
  const { 'secret-dir': secretDir, 'cfgmap-dir': configMapDir, 'specialize-request': request = '' } = values;
  const [sharedDir] = positionals;
  if (!secretDir || !configMapDir || !sharedDir) throw new Error(usage);
  const podInfo = (field: string): string => readFileSync(`/etc/podinfo/${field}`, 'utf8').trim();
  const namespace = podInfo('namespace');
  return {
    namespace,
    pod: podInfo('name'),
    sharedDir,
    secretDir,
    configMapDir,
    read: podApi(namespace),
    runtime: { host: '127.0.0.1', port: runtimePort },
    publicKey: process.env[publicKeyVariable],
    atStartup: values['specialize-on-startup'] ? (JSON.parse(request) as SpecializeRequest) : undefined,
  };
}
