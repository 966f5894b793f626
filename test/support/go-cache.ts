// Compiling Go's standard library takes half a minute, so it is done once: by `languages.test.ts` on the
// embedded backend, from an empty cache as for any new tenant. The other tests and `go vet` share the result.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildCachesIn } from '../../src/workloads/processes/process-builds.ts';

/** Not the user's own, which may be too large to copy into an image. */
export const goCache = resolve('node_modules/.cache/go-build');

/** Returns the cache, once it has all that the host imports, compiled as `build.sh` does it. */
export function warmGoCache(): string {
  const env = { ...process.env, GOCACHE: goCache, CGO_ENABLED: '0', GOFLAGS: '' };
  const options = { cwd: 'src/runtimes/go', env };
  const work = mkdtempSync(join(tmpdir(), 'go-overlay-'));
  try {
    execFileSync('sh', ['overlay.sh', work], options);
    const overlay = join(work, 'overlay.json');
    execFileSync('go', ['build', '-overlay', overlay, '-trimpath', '-buildvcs=false', './...'], options);
  } finally {
    rmSync(work, { recursive: true });
  }
  return goCache;
}

/** Spares this tenant of an embedded server the compiling of the standard library. */
export function lendGoCacheTo(dataDir: string, tenantUid: string): Promise<void> {
  return cp(warmGoCache(), join(buildCachesIn(dataDir), tenantUid, 'go-build'), { recursive: true });
}

/** Adds what the builds of this tenant of an embedded server have compiled. */
export function keepGoCacheOf(dataDir: string, tenantUid: string): Promise<void> {
  return cp(join(buildCachesIn(dataDir), tenantUid, 'go-build'), goCache, { recursive: true, force: false });
}
