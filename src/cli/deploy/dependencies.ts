// What of a folder its dependencies need. Installed packages may stay behind only if the server's build can
// be expected to install the same ones, from what is sent.
import { realpath } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { needsBuild } from '../../code/needs-build.ts';
import type { Language } from '../../workloads/languages.ts';
import { fieldsOf, isUnasked, leadsOutside, type Need, type Project, type Target } from './project.ts';

interface Build {
  /** Where the packages are installed on this machine. */
  readonly installed: readonly string[];
  /** The files and folders that the build installs from. */
  readonly localPackages: readonly string[];
  /** Why the build cannot stand in for what is installed. */
  readonly obstacle?: string | false | undefined;
  /** The package manager's own file, if the build depends on what it says. */
  readonly settings?: string | false;
  /** Whether what is installed is only for development. */
  readonly isForDevelopment?: boolean;
}

const builds: Record<Language, (project: Project) => Promise<Build>> = { nodejs, python, php, ruby, go };

export async function dependencyNeeds(
  project: Project,
  language: Language | undefined,
  { style, entrypoint, hasBuildSecret }: Target,
): Promise<Need[]> {
  const all = (paths: readonly string[], why: string): Need[] => paths.map((path) => ({ path, why }));
  if (!language) return all(['node_modules', 'vendor'], "the function's own image may not install it");

  const { installed, localPackages, obstacle, isForDevelopment, ...build } = await builds[language](project);
  const settings = !hasBuildSecret && build.settings;
  if (!(await needsBuild(project.sent, language, style, entrypoint))) {
    const packages = isForDevelopment ? [] : all(installed, 'the server would not install it');
    return [...packages, ...all(await pipInstalledFiles(project), 'it is part of an installed package')];
  }
  // Sending what is installed is better than sending the credentials to install it with.
  const lacksSettings = settings && project.omissionOf(settings)?.reason === 'credentials';
  const cause =
    (localPackages.some(leadsOutside) && 'a dependency lies outside the folder') ||
    (lacksSettings && `the build would need ${settings}, which is left out`) ||
    obstacle;
  const packages = cause ? all(installed, cause) : [];
  if (packages.some(({ path }) => isUnasked(project.omissionOf(path)))) return packages;
  return [
    ...all(localPackages, 'the build installs from it'),
    ...(settings
      ? [{ path: settings, why: 'the build reads it to install packages', isCredential: true }]
      : []),
  ];
}

async function nodejs(project: Project): Promise<Build> {
  const manifest = await project.json('package.json');
  const dependencies = { ...fieldsOf(manifest.dependencies), ...fieldsOf(manifest.optionalDependencies) };
  const versions = Object.values(dependencies).map(String);
  const hasTools = Object.keys(fieldsOf(manifest.devDependencies)).length > 0;
  const isWorkspace = 'workspaces' in manifest || project.has('pnpm-workspace.yaml');
  const foreignVersion = versions.find(
    (version) => /^git[+\w]*:/.test(version) || (!isWorkspace && /^(workspace|catalog):/.test(version)),
  );
  const foreignLock = ['bun.lock', 'bun.lockb'].find((name) => project.has(name));
  const hasOwnLock = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock'].some((name) => project.has(name));
  // A package that `npm link` or a workspace put there may share its name with a stranger's in the registry.
  const root = await realpath(project.root);
  const places = Object.keys(dependencies).map((name) =>
    realpath(join(root, 'node_modules', name)).then(
      (place) => [relative(root, place)],
      () => [],
    ),
  );
  const linked = (await Promise.all(places))
    .flat()
    .filter((place) => !/^node_modules|\/node_modules\/\.pnpm\//.test(place));
  const npmrc = await project.unfiltered.manifest('.npmrc');
  return {
    installed: ['node_modules'],
    localPackages: [
      ...linked,
      ...captures(versions.join('\n'), /^(?:(?:file|link|portal):|(?=\.{0,2}\/))(.+)/gm),
    ],
    obstacle:
      (foreignVersion && `the build may be unable to install ${JSON.stringify(foreignVersion)}`) ||
      (foreignLock && !hasOwnLock && `the build does not read ${foreignLock}`),
    settings:
      (/^[^#;\n]*(registry|_auth\w*|_password|legacy-peer-deps|install-links|ignore-scripts|force)\s*=/m.test(
        npmrc,
      ) &&
        '.npmrc') ||
      (/^\s*npm(Auth|Registry)/m.test(await project.unfiltered.manifest('.yarnrc.yml')) && '.yarnrc.yml'),
    isForDevelopment: versions.length === 0 && hasTools,
  };
}

async function python({ sent, unfiltered }: Project): Promise<Build> {
  const requirements = await sent.manifest('requirements.txt');
  const local =
    /^[ \t]*(?:(?:-[rcef]|--(?:requirement|constraint|editable|find-links))[ \t=]*|(?=\.|\S+\.whl\b))([^\s#[]+)/gm;
  return {
    installed: ['vendor', ...unfiltered.names.filter((name) => name.endsWith('.dist-info/'))],
    localPackages: [
      ...captures(requirements, local).filter((place) => !place.includes('://')),
      // As in `shared = { path = "libs/shared" }`, under uv's sources.
      ...captures(await sent.manifest('pyproject.toml'), /^[\w.-]+ *= *\{[^}\n]*\bpath *= *['"]([^'"]+)/gm),
    ],
  };
}

async function php(project: Project): Promise<Build> {
  const manifest = await project.json('composer.json');
  const repositories = Object.values(fieldsOf(manifest.repositories)).map(fieldsOf);
  const local = repositories.filter(({ type }) => type === 'path' || type === 'artifact');
  return {
    installed: ['vendor'],
    localPackages: local.map(({ url }) => String(url).replace(/[^/]*\*.*/, '')),
    settings: 'auth.json',
  };
}

async function ruby({ sent }: Project): Promise<Build> {
  const local = /^[^#\n]*\bpath(?::|[ \t]*=>)?[ \t]*['"]([^'"]+)/gm;
  return { installed: ['vendor/bundle'], localPackages: captures(await sent.manifest('Gemfile'), local) };
}

async function go({ sent }: Project): Promise<Build> {
  return {
    installed: ['vendor'],
    localPackages: captures(await sent.manifest('go.mod'), /=>[ \t]*(\.{0,2}\/\S*)/g),
    obstacle: !sent.files.has('go.mod') && 'there is no go.mod to install it from',
  };
}

/** `pip install --target` mixes packages with the author's files, where a pattern such as `*.so` meets them. */
async function pipInstalledFiles({ sent }: Project): Promise<string[]> {
  const records = sent.names.filter((name) => name.endsWith('.dist-info/RECORD'));
  const lists = records.map(async (record) =>
    captures(await sent.manifest(record), /^([^,\r\n]+)/gm).map((path) => posix.join(record, '../..', path)),
  );
  return (await Promise.all(lists)).flat();
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, capture = '']) => capture);
}
