// A project's packages, as Node.js finds them. The build prunes by this, and the server tells by it whether to build.
import { posix } from 'node:path';

/** A package.json. Anyone may have written it, so no field is sure to have its usual type. */
export type Manifest = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): Manifest =>
  typeof value === 'object' && value !== null ? (value as Manifest) : {};

export const hasScript = (manifest: Manifest, name: string): boolean =>
  Boolean(fieldsOf(manifest.scripts)[name]);

/** Paths are relative to the project, which is `.` itself. */
export interface PackageTree {
  /** Where a folder really is, if it exists. */
  realFolder(path: string): string | undefined;
  /** Empty if the folder has none that can be read. */
  manifestIn(folder: string): Promise<Manifest>;
}

export interface Dependency {
  /** The folder of the package that names it. */
  readonly of: string;
  readonly name: string;
  readonly range: string;
  /** Its dependent's manifest promises that it is there. */
  readonly isRequired: boolean;
  readonly installed?: {
    /** Its name in some node_modules, which may be a link. */
    readonly path: string;
    readonly folder: string;
    readonly manifest: Manifest;
  };
}

/** All that the packages in `roots` depend on, however indirectly, nearest first. */
export async function* dependenciesOf(
  tree: PackageTree,
  roots: readonly string[],
  { development }: { development: boolean },
): AsyncGenerator<Dependency> {
  const manifests = new Map<string, Manifest>();
  for (const root of roots) manifests.set(root, await tree.manifestIn(root));
  for (const [of, manifest] of manifests) {
    const [required, optional] = [fieldsOf(manifest.dependencies), fieldsOf(manifest.optionalDependencies)];
    const peers = Object.entries(fieldsOf(manifest.peerDependencies)).filter(
      ([name]) => development || !fieldsOf(fieldsOf(manifest.peerDependenciesMeta)[name]).optional,
    );
    const tools = development && roots.includes(of) ? fieldsOf(manifest.devDependencies) : {};
    const named = { ...Object.fromEntries(peers), ...tools, ...required, ...optional };
    for (const [name, range] of Object.entries(named)) {
      const isRequired = Object.hasOwn(required, name) && !Object.hasOwn(optional, name);
      const dependency = { of, name, range: String(range), isRequired };
      const found = locate(tree, of, name);
      const itsManifest = found && (manifests.get(found.folder) ?? (await tree.manifestIn(found.folder)));
      if (found && itsManifest) manifests.set(found.folder, itsManifest);
      yield found && itsManifest
        ? { ...dependency, installed: { ...found, manifest: itsManifest } }
        : dependency;
    }
  }
}

function locate(tree: PackageTree, from: string, name: string): { path: string; folder: string } | undefined {
  if (!/^(@[^/]+\/)?[^./][^/]*$/.test(name)) return undefined;
  for (let above = from; ; above = posix.dirname(above)) {
    const path = posix.join(above, 'node_modules', name);
    const folder = tree.realFolder(path);
    if (folder) return { path, folder };
    if (above === '.') return undefined;
  }
}
