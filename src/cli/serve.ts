import { startApp } from '../app.ts';
import { readConfig } from '../config.ts';
import { banner } from './banner.ts';
import { createLogger } from './logger.ts';
import { parseServeFlags, serveHelp } from './serve-flags.ts';

export async function serve(args: string[]): Promise<void> {
  if (args.includes('--help') || args.includes('-h')) return console.log(serveHelp());
  const config = readConfig(process.env, parseServeFlags(args));
  const log = await createLogger(config.logLevel);
  // Node.js would print them as plain text, in the middle of the JSON.
  process
    .removeAllListeners('warning')
    .on('warning', ({ name, message }) => log.warn({ warning: name }, message));
  const app = await startApp(config, { log });

  // Under npm one Ctrl-C arrives twice, so a repeated signal must not cut the drain short.
  const stop = (signal: NodeJS.Signals): void => {
    if (!app.readiness.stopping.aborted) log.info({ signal }, 'stopping');
    app.stop().then(
      () => process.exit(0),
      (err: unknown) => {
        log.error({ err }, 'could not stop cleanly');
        process.exit(1);
      },
    );
  };
  process.on('SIGTERM', stop).on('SIGINT', stop);
  // One request's slip must not take every tenant down.
  process.on('unhandledRejection', (err) => log.error({ err }, 'unhandled rejection'));

  await app.readiness.startsSoon();
  console.log(banner(config, app));
  void app.readiness.whenStarted.then(() => log.info({ ...app.urls, backend: config.backend }, 'ready'));
}
