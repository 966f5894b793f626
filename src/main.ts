#!/usr/bin/env node
import { StartError } from './lib/errors.ts';
import { packageVersion } from './lib/package-root.ts';

const usage = `Usage: tenantry <command> [flags]

Commands:
  serve    Start the server. See: tenantry serve --help

Commands that function pods run:
  fetcher, copy-host

Flags:
  --help, --version`;

// Each command is loaded only when it is asked for, so that none pays for another's imports.
async function run([command, ...args]: string[]): Promise<void> {
  if (command === 'serve') return (await import('./cli/serve.ts')).serve(args);
  if (command === 'fetcher') return (await import('./fetcher/command.ts')).runFetcher(args);
  if (command === 'copy-host') return (await import('./fetcher/copy-host.ts')).copyHost(args);
  if (command === '--version') return console.log(packageVersion());
  if (command === undefined || command === '--help' || command === '-h') return console.log(usage);
  throw new StartError(`There is no command ${JSON.stringify(command)}. See: tenantry --help`);
}

try {
  await run(process.argv.slice(2));
} catch (error) {
  console.error(error instanceof StartError ? `tenantry: ${error.message}` : error);
  process.exit(1);
}
