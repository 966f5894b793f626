import { packageFile } from '../../lib/package-root.ts';
import type { Language } from '../languages.ts';

/** The command line that starts a language's host, if this machine can run it. */
export function hostCommand(language: Language): string[] | undefined {
  return language === 'nodejs' ? [process.execPath, packageFile('dist/runtimes/nodejs/host.mjs')] : undefined;
}
