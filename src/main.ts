#!/usr/bin/env node
import { runCli } from './cli/index.ts';
import { processShell } from './cli/shell.ts';

const code = await runCli(process.argv.slice(2), processShell());
// After a success a server may be running. A pipe may still be taking output, which an exit would cut off.
if (code !== 0) process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
