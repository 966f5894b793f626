import { posix } from 'node:path';
import { satisfies, validRange } from 'semver';
import { isRecord, parseJson } from '../../lib/json.ts';
import { Pacer } from '../../lib/pacer.ts';
import { lockfilesOf, pinsIn } from '../../runtimes/nodejs/build/lockfiles.ts';
import {
  type Dependency,
  dependenciesOf,
  fieldsOf,
  hasScript,
  type Manifest,
  type PackageTree,
} from '../../runtimes/nodejs/build/packages.ts';
import { parseEntrypoint, scriptsNamedIn } from '../../runtimes/nodejs/entrypoint.ts';
import type { Style } from '../../workloads/styles.ts';
import { findEntryFiles } from '../entrypoints.ts';
import { jsonIn, lockText, Pins, refusingInvalid, type ShippedFiles } from './files.ts';

/** Far beyond a real project. Whatever a zip has past these is taken as it comes. */
const most = {
  dependencies: 20_000,
  depth: 32,
  manifestBytes: 2 ** 20,
  bytes: 32 * 2 ** 20,
  rangeLength: 256,
  links: 8,
};

export async function nodejsNeedsBuild(
  tree: ShippedFiles,
  style: Style,
  entrypoint: string | undefined,
): Promise<boolean> {
  const manifest = jsonIn('package.json', await tree.manifest('package.json'));
  if (hasScript(manifest, 'build') && !(await shipsBuiltEntry(tree, manifest, style, entrypoint)))
    return true;
  const named = Object.keys({
    ...fieldsOf(manifest.dependencies),
    ...fieldsOf(manifest.optionalDependencies),
  });
  const hasWorkspaces = manifest.workspaces || /^packages:/m.test(await tree.manifest('pnpm-workspace.yaml'));
  if (named.length === 0 && !hasWorkspaces) return false;
  return (
    !tree.names.some((name) => /^node_modules\/[^.]|^node_modules\/\.pnpm\//.test(name)) ||
    !(await shipsDependencies(tree, manifest))
  );
}

/** Whether the zip has JavaScript to start from, which was made after the last change to the rest of the project. */
async function shipsBuiltEntry(
  tree: ShippedFiles,
  manifest: Manifest,
  style: Style,
  entrypoint = '',
): Promise<boolean> {
  // Until the file that package.json names is built, any other script would be taken for the entry.
  const { main, start } = scriptsNamedIn(JSON.stringify(manifest));
  const named = parseEntrypoint(entrypoint).file ? [] : [...main, ...start];
  if (named.length > 0 && !named.some((name) => tree.files.has(posix.normalize(name)))) return false;
  const [entry] = (await findEntryFiles(tree, 'nodejs', entrypoint, style)).found;
  if (!entry || !/\.[cm]?js$/.test(entry)) return false;
  const dateOf = (name: string): number => tree.files.get?.(name)?.modified ?? 0;
  const [output, builtAt] = [`${entry.split('/')[0]}/`, dateOf(entry)];
  // What lies beside the entry file was written by the same run of the script, a moment before or after it.
  const isOutput = (name: string): boolean =>
    name.startsWith(output) && output !== 'src/' && !/(?<!\.d)\.([cm]?ts|[jt]sx)$/.test(name);
  const isNoSource = /(^|\/)(node_modules\/|\.)|\.(md|map|log|tsbuildinfo)$/;
  return !tree.names.some((name) => dateOf(name) > builtAt && !isOutput(name) && !isNoSource.test(name));
}

async function shipsDependencies(tree: ShippedFiles, manifest: Manifest): Promise<boolean> {
  const locks: Pins[] = [];
  for (const lockfile of lockfilesOf(manifest, (name) => tree.files.has(name))) {
    const text = await lockText(tree, lockfile.file);
    if (text === undefined) return false;
    const pins = [...refusingInvalid(lockfile.file, () => pinsIn(lockfile, text))];
    locks.push(
      new Pins(pins.map((pin) => [pin.slice(0, pin.lastIndexOf('@')), pin.slice(pin.lastIndexOf('@') + 1)])),
    );
  }
  const pacer = new Pacer();
  let count = 0;
  for await (const dependency of dependenciesOf(await packagesIn(tree, pacer), ['.'], {
    development: false,
  })) {
    if (!isMet(dependency, locks)) return false;
    if (++count === most.dependencies || dependency.of.split('/').length > most.depth) break;
    await pacer.pause();
  }
  return true;
}

function isMet({ of, range, isRequired, installed }: Dependency, locks: readonly Pins[]): boolean {
  if (!installed) return !isRequired;
  const { name, version } = installed.manifest;
  // A workspace's version is in no lockfile, and files that were put there by hand may tell none.
  if (typeof version !== 'string' || !installed.folder.includes('node_modules/')) return true;
  if (locks.some((pins) => pins.excludes(String(name), version))) return false;
  // Below the top, `overrides` may have chosen a version outside the range.
  if (of.includes('node_modules/') || range.length > most.rangeLength) return true;
  const wanted = range.replace(/^npm:(@?[^@]+@)?/, '');
  return !validRange(wanted) || satisfies(version, wanted, { includePrerelease: true });
}

async function packagesIn(tree: ShippedFiles, pacer: Pacer): Promise<PackageTree> {
  const folders = new Set(['.']);
  for (const name of tree.names) {
    for (let folder = posix.dirname(name); !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
    await pacer.pause();
  }
  let bytes = 0;
  return {
    realFolder(path) {
      let place = path;
      for (let links = 0; links < most.links && !folders.has(place); links++) {
        const target = tree.files.get?.(place)?.target;
        if (!target) return undefined;
        place = posix.join(place, '..', target).replace(/\/$/, '');
      }
      return folders.has(place) ? place : undefined;
    },
    async manifestIn(folder) {
      const text =
        bytes > most.bytes
          ? ''
          : ((await lockText(tree, posix.join(folder, 'package.json'), most.manifestBytes)) ?? '');
      bytes += text.length;
      const manifest = parseJson(text.trim());
      return isRecord(manifest) ? manifest : {};
    },
  };
}
