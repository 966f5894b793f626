// Compiling Go's standard library takes half a minute, so the tests and `.ci/run`'s `go vet` share one build
// cache. Only `languages.test.ts` on the embedded backend starts from an empty one, as a new tenant does.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

/** Not the user's own, which may be too large to copy into an image. */
export const goCache = resolve('node_modules/.cache/go-build');

/** Returns the cache, once it has all that the host imports, compiled as `build.sh` does it. */
export function warmGoCache(): string {
  const env = { ...process.env, GOCACHE: goCache, CGO_ENABLED: '0', GOFLAGS: '' };
  execFileSync('go', ['build', '-trimpath', '-buildvcs=false', './...'], { cwd: 'src/runtimes/go', env });
  return goCache;
}
