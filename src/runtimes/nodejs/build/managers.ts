// How each package manager is brought and run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type ManagerName, pinsIn } from './lockfiles.ts';
import { type NpmSettings, tellYarn, textOf } from './registry.ts';

export interface Job {
  /** The text of its lockfile, if it has one. */
  readonly lock: string | undefined;
  /** The version that `packageManager` names. */
  readonly version: string | undefined;
  readonly development: boolean;
  readonly settings: NpmSettings;
  /** A folder outside the project, for the tool and its cache. */
  readonly scratch: string;
}

export interface Manager {
  /** The package to get it from, unless it is here already. */
  readonly bring?: string | undefined;
  readonly program: readonly string[];
  readonly install: readonly string[];
  readonly variables?: Readonly<Record<string, string | undefined>>;
  /** For after an install that did not fail. */
  isOutOfStep?(): boolean;
}

export const managers: Record<ManagerName, (job: Job) => Manager> = { npm, pnpm, yarn };

function npm({ lock, development }: Job): Manager {
  return {
    program: ['npm'],
    install: [lock === undefined ? 'install' : 'ci', development ? '--include=dev' : '--omit=dev'],
  };
}

function pnpm(job: Job): Manager {
  const { lock, development, settings, scratch } = job;
  return {
    bring: `pnpm@${pnpmVersion(job)}`,
    program: ['pnpm'],
    install: [
      'install',
      lock === undefined ? '--no-frozen-lockfile' : '--frozen-lockfile',
      ...(development ? [] : ['--prod']),
      `--store-dir=${join(scratch, 'store')}`,
    ],
    variables: {
      // It would otherwise go by `packageManager` again. From version 11 it has variables of its own.
      npm_config_manage_package_manager_versions: 'false',
      npm_config_package_manager_strict: 'false',
      pnpm_config_pm_on_fail: 'ignore',
      pnpm_config_registry: settings.get('registry'),
    },
  };
}

function pnpmVersion({ version, lock = '' }: Job): string {
  if (version) {
    const [major = 0, minor = 0] = version.split('.').map(Number);
    // Those before 8.4 cannot fetch on Node.js 20, and 11 needs Node.js 22. These read the same lockfiles.
    if (major < 8 || (major === 8 && minor < 4)) return String(Math.max(major, 7));
    return major === 11 && Number.parseInt(process.versions.node, 10) < 22 ? '12' : version;
  }
  const format = /^lockfileVersion: '?(\d+)/m.exec(lock)?.[1];
  if (format === '5') return '7';
  if (format === '6') return '8';
  // All the later ones call their format 9, and differ in how they write a patch's hash and where they keep settings.
  if (/^ {4}hash: \w{26}\s*$|^packageExtensionsChecksum: \w{32}\s*$/m.test(lock)) return '9';
  return /^---|^patchedDependencies:\s+\S+: \w{64}/m.test(lock) ? '12' : '10';
}

/** By a lockfile's format: the last Yarn that writes it. A later one would want to change the file. */
const yarnVersions: Record<string, string> = { 6: '3', 8: '4.13', 9: '4.14' };

function yarn(job: Job): Manager {
  const { lock, version, settings, scratch } = job;
  const format = /^__metadata:\s+version: (\d+)/m.exec(lock ?? '')?.[1];
  const named = version?.startsWith('1.') ? undefined : version;
  if (!format && (lock?.trim() || !named)) return classicYarn(job);

  tellYarn(settings);
  const own = /^yarnPath: *["']?([^"'\r\n]+)/m.exec(textOf('.yarnrc.yml'))?.[1]?.trim();
  // The Yarns of these formats fail on newer Node.js. Yarn 3 keeps their pins, but rewrites the file.
  const isTooOld = format ? Number(format) < 6 : /^(2|3\.[01])\./.test(named ?? '');
  const isShipped = !isTooOld && own !== undefined && existsSync(own);
  const pins = (text: string): Set<string> => pinsIn({ file: 'yarn.lock', manager: 'yarn' }, text);
  return {
    bring: isShipped
      ? undefined
      : `@yarnpkg/cli-dist@${isTooOld ? '3' : (named ?? yarnVersions[format ?? ''] ?? '4')}`,
    program: isShipped ? ['node', own] : ['yarn'],
    install: ['install', lock === undefined || isTooOld ? '--no-immutable' : '--immutable'],
    isOutOfStep() {
      const before = pins(lock ?? '');
      return [...pins(textOf('yarn.lock'))].some((pin) => !before.has(pin));
    },
    variables: {
      YARN_IGNORE_PATH: '1',
      // A host loads code with plain Node.js, which knows nothing of Plug'n'Play.
      YARN_NODE_LINKER: 'node-modules',
      YARN_GLOBAL_FOLDER: join(scratch, 'store'),
      YARN_ENABLE_TELEMETRY: '0',
      YARN_ENABLE_INLINE_BUILDS: '1',
      NODE_EXTRA_CA_CERTS: settings.get('cafile') ?? process.env.NODE_EXTRA_CA_CERTS,
    },
  };
}

function classicYarn({ lock, version, development, settings, scratch }: Job): Manager {
  return {
    bring: `yarn@${version?.startsWith('1.') ? version : '1'}`,
    program: ['yarn'],
    install: [
      'install',
      '--non-interactive',
      `--production=${!development}`,
      ...(lock === undefined ? [] : ['--frozen-lockfile']),
    ],
    variables: {
      YARN_IGNORE_PATH: '1',
      SKIP_YARN_COREPACK_CHECK: '1',
      YARN_CACHE_FOLDER: join(scratch, 'store'),
      // Without it, a token goes only with the requests for scoped packages.
      npm_config_always_auth: [...settings.keys()].some((key) => key.includes('_auth')) ? 'true' : undefined,
    },
    // It holds only the top package.json to a frozen lockfile, and resolves afresh for a workspace.
    isOutOfStep() {
      const { lockfileEntries = {} } = JSON.parse(textOf('node_modules/.yarn-integrity') || '{}');
      return lock !== undefined && Object.keys(lockfileEntries).some((pattern) => !lock.includes(pattern));
    },
  };
}
