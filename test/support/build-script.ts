import { execFile } from 'node:child_process';
import { mkdtempSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';
import { packageFile } from '../../src/lib/package-root.ts';
import { type Code, writeCode } from './host-process.ts';

export const temporaryFolder = (): string => mkdtempSync(join(inject('temporaryRoot'), 'build test-'));

/** Writes source code to a folder of its own, and returns its path. */
export const writeSource = (code: Code): string => writeCode(temporaryFolder(), code);

/** Runs a language's build.sh as a builder does. */
export function runBuildScript(language: string, source: string, env: Record<string, string>) {
  const filepath = join(temporaryFolder(), 'built');
  const options = {
    cwd: statSync(source).isDirectory() ? source : dirname(source),
    env: { ...process.env, ...env, SRC_PKG: source, DEPLOY_PKG: filepath },
  };
  return new Promise<{ succeeded: boolean; log: string; filepath: string }>((resolve) => {
    execFile('sh', [packageFile(`dist/runtimes/${language}/build.sh`)], options, (error, stdout, stderr) =>
      resolve({ succeeded: !error, log: stdout + stderr, filepath }),
    );
  });
}
