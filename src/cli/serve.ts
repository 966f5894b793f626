import { setFlagsFromString } from 'node:v8';
import { type App, startApp } from '../server/index.ts';
import { readConfig } from '../settings/index.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import { banner } from './banner.ts';
import { demoConfig, fillDemo } from './demo/demo.ts';
import { publishAddress } from './local-server.ts';
import { createLogger } from './logger.ts';
import { parseServeFlags, printServeHelp } from './serve-flags.ts';

export interface ServeOptions {
  /** More parts for every tenant, after the built-in ones. */
  readonly subscribers?: readonly Subscriber[];
}

/** `tenantry serve`. It takes over the process: on SIGTERM or SIGINT it drains and exits. */
export async function serve(args: string[], { subscribers }: ServeOptions = {}): Promise<void> {
  // If a few collections catch many calls in flight, V8 makes their objects in the old generation from then on,
  // and each call then costs about half as much again.
  setFlagsFromString('--no-allocation-site-pretenuring');
  if (args.includes('--help') || args.includes('-h')) return printServeHelp();
  const flags = parseServeFlags(args);
  const isDemo = flags.demo !== undefined;
  const given = readConfig(process.env, flags);
  const config = isDemo ? demoConfig(given, flags) : given;
  const log = await createLogger(config.logLevel);
  // Node.js would print them as plain text, in the middle of the JSON.
  process
    .removeAllListeners('warning')
    .on('warning', ({ name, message }) => log.warn({ warning: name }, message));
  const app = await startApp(config, { log, subscribers });
  const withdrawAddress = publishAddress(app.dataDir.path, app.urls.api, config.backend);

  // Under npm one Ctrl-C arrives twice, so a repeated signal must not cut the drain short.
  const stop = (signal: NodeJS.Signals): void => {
    if (!app.readiness.stopping.aborted) {
      log.info({ signal }, 'stopping');
      withdrawAddress();
    }
    app.stop().then(
      () => process.exit(0),
      (err: unknown) => {
        log.error({ err }, 'could not stop cleanly');
        process.exit(1);
      },
    );
  };
  void app.failed.then(async ({ message }) => {
    log.error(message);
    withdrawAddress();
    await app.stop().finally(() => process.exit(1));
  });
  process.on('SIGTERM', stop).on('SIGINT', stop);
  // Closing its terminal must not leave a demo's data directory behind.
  if (isDemo) process.on('SIGHUP', stop);
  // One request's slip must not take every tenant down.
  process.on('unhandledRejection', (err) => log.error({ err }, 'unhandled rejection'));

  await app.readiness.startsSoon();
  if (app.readiness.stopping.aborted) return;
  const demoNotes = isDemo && (await fillDemo(app).catch((error: unknown) => abandon(app, error)));
  console.log(banner(config, app));
  if (demoNotes) console.log(demoNotes);
  void app.readiness.whenStarted.then(() => log.info({ ...app.urls, backend: config.backend }, 'ready'));
}

async function abandon(app: App, error: unknown): Promise<never> {
  await app.stop();
  throw error;
}
