// Which of the machine's files a sandbox shows, as bubblewrap's arguments.
import { realpathSync } from 'node:fs';

/** Of /etc, only what programs need in order to start, resolve names and check certificates. */
const systemPaths = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'],
  ...['/usr/local/etc/php', '/sys/devices/system/cpu'],
  ...[
    ...['alternatives', 'ld.so.cache', 'os-release', 'passwd', 'group', 'localtime', 'mime.types', 'fonts'],
    ...['nsswitch.conf', 'gai.conf', 'services', 'protocols'],
    ...['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'ca-certificates', 'crypto-policies'],
    ...['pki/ca-trust', 'pki/tls/certs', 'pki/tls/cert.pem', 'php', 'php.ini', 'php.d'],
  ].map((name) => `/etc/${name}`),
];

/** Where /usr holds settings and people's own projects. */
const privateSystemPaths = ['/usr/etc', '/usr/src', '/usr/local/etc', '/usr/local/src', '/usr/local/var'];

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/**
 * Shows the system and `shown` read-only, each at its own path, but for the `hidden` folders. Where one
 * lies inside another the innermost decides, and a path that does not exist is passed over.
 */
export function mountArguments(shown: readonly string[], hidden: readonly string[]): string[] {
  const wanted = resolved([...systemPaths, ...shown]);
  const shows = new Map<string, boolean>();
  for (const { real } of wanted) shows.set(real, true);
  for (const { real } of resolved([...privateSystemPaths, ...hidden])) shows.set(real, false);

  const mounts: string[] = [];
  const isShown = (path: string): boolean =>
    shows.get(mounts.findLast((mount) => isWithin(path, mount)) ?? '') ?? false;
  for (const [path, show] of [...shows].sort(([a], [b]) => a.length - b.length)) {
    if (show !== isShown(path)) mounts.push(path);
  }

  const links: typeof wanted = [];
  for (const link of wanted) {
    const reachable = isShown(link.path) || links.some(({ path }) => isWithin(link.path, path));
    if (link.path !== link.real && !reachable) links.push(link);
  }
  return [
    ...mounts.flatMap((path) => (shows.get(path) ? ['--ro-bind', path, path] : ['--tmpfs', path])),
    ...links.flatMap(({ path, real }) => ['--symlink', real, path]),
    ...mounts.flatMap((path) => (shows.get(path) ? [] : ['--remount-ro', path])),
  ];
}

/** Outermost first. */
function resolved(paths: readonly string[]): Array<{ path: string; real: string }> {
  return paths
    .toSorted((a, b) => a.length - b.length)
    .flatMap((path) => {
      try {
        return [{ path, real: realpathSync.native(path) }];
      } catch {
        return [];
      }
    });
}
