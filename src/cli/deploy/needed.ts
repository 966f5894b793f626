import { readlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Language } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import type { Folder, LeftOut } from './folder.ts';
import { patternFor } from './ignore-file.ts';
import { inferLanguage } from './infer.ts';
import { shown } from './left-out.ts';
import { fieldsOf, isUnasked, type Need, Project, type Target } from './project.ts';
import type { Source } from './source.ts';

const maxListed = 10;
/** Where `build` scripts put what they make. */
const buildOutput = /(^|\/)\.?(dist|build|out|output|lib|gen|generated|next)(\/|$)/;

/**
 * Stops a deploy that leaves out something that the function needs, unless `.tenantryignore` asks for that.
 * `language` is null for a function whose environment has an image of its own.
 */
export async function requireNeededFiles(
  source: Source,
  language: Language | null,
  target: Target,
): Promise<void> {
  const { folder } = source;
  if (!folder?.leftOut.length) return;
  // The server's own rules decide what is needed. They are loaded only here, where something is left out.
  const { dependencyNeeds } = await import('./dependencies.ts');
  const project = new Project(source, folder);
  const needs = [
    ...(await entryNeeds(project, language ?? inferLanguage(source.seen), target)),
    ...(await dependencyNeeds(project, language ? onServer(language) : undefined, target)),
    ...(await linkNeeds(folder)),
  ];
  const missing = new Map<LeftOut, string>();
  for (const { path, why, isCredential } of needs) {
    const omission = project.omissionOf(path);
    const stops = isUnasked(omission) || (isCredential && omission?.reason === 'credentials');
    if (omission && stops && !missing.has(omission)) missing.set(omission, why);
  }
  if (missing.size > 0) throw new Failure('failed', advice(source.path, [...missing]));
}

export const onServer = <Name extends string>(name: Name) => name.toLowerCase() as Lowercase<Name>;

async function entryNeeds(project: Project, language: Language | undefined, target: Target): Promise<Need[]> {
  if (!language) return [];
  const { hasBuildScript } = await import('../../code/entrypoints.ts');
  const { scriptCandidates } = await import('../../runtimes/nodejs/entrypoint.ts');
  const { mentionedFrom } = await import('./mentions.ts');
  const found = await entryFiles(project, language, target);
  const mentioned = await mentionedFrom(project, found);
  if (await hasBuildScript(project.sent, onServer(language)))
    return mentioned.filter(({ path }) => !buildOutput.test(path));
  const needs = [...found.map((path) => ({ path, why: `the function loads ${shown(path)}` })), ...mentioned];
  if (language !== 'NODEJS') return needs;
  const { main, exports, imports } = await project.json('package.json');
  const targets = targetsIn([main, exports, imports]).flatMap((target) =>
    target.includes('*') ? [target.replace(/[^/]*\*.*/, '')] : [target, ...scriptCandidates(target, [], '')],
  );
  return [
    ...needs,
    ...targets.map((path) => ({ path, why: 'package.json points to it' })),
    ...found.flatMap(nestedPackages).map((path) => ({ path, why: 'the server would not install it' })),
  ];
}

/** Without an entrypoint, those that the server is likely to choose. */
async function entryFiles(
  project: Project,
  language: Language,
  { entrypoint, style }: Target,
): Promise<readonly string[]> {
  const { findEntryFiles } = await import('../../code/entrypoints.ts');
  const { names } = project.unfiltered;
  const { found } = await findEntryFiles(project.unfiltered, onServer(language), entrypoint, style);
  if (entrypoint || found.length > 0 || language !== 'PYTHON') return found;
  const atTop = names.filter((name) => /^[^/]+\.py$/.test(name));
  const usual = /^(index|handler|function|lambda_function|server)\.py$|^(src\/)?(\w+\/)?(main|app|wsgi)\.py$/;
  return atTop.length === 1 && atTop[0] !== 'manage.py' ? atTop : names.filter((name) => usual.test(name));
}

/** Where a script looks for packages before it looks at the top. */
function nestedPackages(script: string): string[] {
  const folder = posix.dirname(script);
  return folder === '.' ? [] : [`${folder}/node_modules`, ...nestedPackages(folder)];
}

/** The paths in a field of package.json, but for those that only TypeScript reads. */
function targetsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Object.entries(fieldsOf(value)).flatMap(([key, inner]) => (key === 'types' ? [] : targetsIn(inner)));
}

function linkNeeds({ root, entries }: Folder): Promise<Need[]> {
  const needs = entries
    .filter(({ isLink }) => isLink)
    .map(async ({ name }) => ({
      path: posix.join(name, '..', await readlink(join(root, name))),
      why: `the link ${shown(name)} leads to it`,
    }));
  return Promise.all(needs);
}

function advice(folder: string, missing: [LeftOut, string][]): string {
  const listed = missing.slice(0, maxListed);
  const rest = missing.length - listed.length;
  const hasCredentials = listed.some(([{ reason }]) => reason === 'credentials');
  return [
    'Nothing was deployed, because the function needs files that are left out:',
    ...listed.map(([{ path }, why]) => `  ${shown(path)} (${why})`),
    ...(rest > 0 ? [`  and ${rest} more, which a pattern such as !*.so may cover`] : []),
    `To send them, add these lines to ${join(folder, '.tenantryignore')}:`,
    ...listed.map(([{ path, isEmptied }]) => `  !${patternFor(path)}${isEmptied ? '**' : ''}`),
    'To deploy without them, add the lines without the "!".',
    ...(hasCredentials
      ? [
          "Whoever can read the function's code can read the credentials in it.",
          "To give a registry's credentials to the build alone, put them in a secret and use --build-secret.",
        ]
      : []),
  ].join('\n');
}
