// Which lockfile decides for a project, and what it pins.
import { fieldsOf, type Manifest } from './packages.ts';

export type ManagerName = 'npm' | 'pnpm' | 'yarn';

export interface Lockfile {
  readonly file: string;
  readonly manager: ManagerName;
}

/** As npm does, it prefers a shrinkwrap. */
const lockfileNames: Record<ManagerName, string[]> = {
  npm: ['npm-shrinkwrap.json', 'package-lock.json'],
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
};
const managerNames = Object.keys(lockfileNames) as ManagerName[];

/** What `packageManager` says, without its hash. */
export function namedManager({
  packageManager,
}: Manifest): { name: ManagerName; version: string } | undefined {
  const [, given, version] = /^(\w+)@(\d[\w.-]*)/.exec(String(packageManager)) ?? [];
  const name = managerNames.find((each) => each === given);
  return name && version ? { name, version } : undefined;
}

/** There are several only if `packageManager` does not choose between them. */
export function lockfilesOf(manifest: Manifest, has: (file: string) => boolean): Lockfile[] {
  const present = managerNames.flatMap((manager) => {
    const file = lockfileNames[manager].find(has);
    return file ? [{ file, manager }] : [];
  });
  const chosen = present.filter(({ manager }) => manager === namedManager(manifest)?.name);
  return chosen.length > 0 ? chosen : present;
}

/** The registry's packages that it pins, each as `name@version`. An alias counts under its real name. */
export function pinsIn({ manager }: Lockfile, text: string): Set<string> {
  return new Set(manager === 'npm' ? npmPins(text) : manager === 'pnpm' ? pnpmPins(text) : yarnPins(text));
}

function* npmPins(text: string): Generator<string> {
  const { packages, dependencies } = fieldsOf(JSON.parse(text.trim() || '{}'));
  // The first format nests its packages, and the later ones list them by path.
  const entries = Object.entries(fieldsOf(packages ?? dependencies));
  for (const [path, entry] of entries) {
    const { name = path.split('node_modules/').at(-1), version, dependencies: nested } = fieldsOf(entry);
    if (!packages) for (const inner of Object.entries(fieldsOf(nested))) entries.push(inner);
    if (typeof version === 'string' && (!packages || path.includes('node_modules/')))
      yield version.startsWith('npm:') ? version.slice(4) : `${name}@${version}`;
  }
}

/** These two are matched, not parsed: a YAML parser takes seconds over a large lockfile. */
function* pnpmPins(text: string): Generator<string> {
  // Before any `---` is what pins pnpm itself.
  const project = text.slice(text.lastIndexOf('\n---') + 1);
  const keys = /^ {2}'?\/?((?:@[\w.-]+\/)?[\w.-]+)[@/](\d+\.\d+\.\d+[a-z\d.+-]*)/gim;
  for (const [, name, version] of project.matchAll(keys)) yield `${name}@${version}`;
}

function* yarnPins(text: string): Generator<string> {
  const entries =
    /^"?(@?[\w./-]+)@(?!workspace:|link:|portal:|file:)(?:npm:(@?[\w./-]+)@)?.*\r?\n {2}version:? "?([^\s"]+)/gm;
  for (const [, name, realName, version] of text.matchAll(entries)) yield `${realName ?? name}@${version}`;
}
