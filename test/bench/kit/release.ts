import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { toolsCache } from '../../support/tools.ts';

export const release = { version: '0.1.0', commit: '2a0e19b' };

/** The command of the release that some cases are measured beside. It is built from git, once. */
export function builtRelease(): string {
  const folder = join(toolsCache, `release-${release.version}`);
  if (!existsSync(join(folder, 'dist/.source-hash'))) {
    mkdirSync(folder, { recursive: true });
    const script = 'git archive "$0" | tar -x -C "$1" && cd "$1" && npm run build >&2';
    execFileSync('sh', ['-c', script, release.commit, folder], { stdio: 'inherit' });
  }
  return join(folder, 'dist/main.js');
}
