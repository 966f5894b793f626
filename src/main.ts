#!/usr/bin/env node
import { reportFailure } from './cli/failure.ts';
import { dispatch } from './cli/index.ts';

try {
  await dispatch(process.argv.slice(2));
} catch (error) {
  const code = reportFailure(error);
  // A pipe may still be taking output, which an immediate exit would cut off.
  process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
}
