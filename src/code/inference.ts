// Tells the style and the entrypoint that a deploy leaves open. Where there is any doubt, the style is Fission's.

import { startOf } from '../runtimes/nodejs/start-script.ts';
import { defaultEntrypointOf } from '../workloads/language-styles.ts';
import { type Language, singleFileName } from '../workloads/languages.ts';
import type { Style } from '../workloads/styles.ts';
import type { FileIndex } from './code-tree.ts';
import { findEntryFiles, hasBuildScript, splitEntrypoint } from './entrypoints.ts';
import { fissionEntrypoint } from './fission-entrypoint.ts';
import type { Failure, InferRequest, Inferred } from './parsers/protocol.ts';

export interface Wish {
  readonly language: Language;
  readonly style?: Style | undefined;
  /** An empty one, too, is looked for. But only without any is a function of any name taken for Fission's handler. */
  readonly entrypoint?: string | undefined;
  /** What an update changes the style from. */
  readonly former?: Choice | undefined;
}

export interface Choice {
  readonly style: Style;
  /** Empty for the style's default. */
  readonly entrypoint: string;
}

export interface Project {
  readonly tree: FileIndex;
  /** The text of its own sources in the language, by path. */
  readonly sources: ReadonlyMap<string, string>;
  readonly isInline?: boolean;
}

type Ask = (request: InferRequest) => Promise<Inferred | Failure>;

/** Code that has none of these words is Fission's, and costs no parser. */
const hints = {
  nodejs:
    /\b(express|koa|fastify|hono|listen|createServer|fetch|Request|Response|_?event|statusCode|rawPath|requestContext)\b|\(\s*_?req(uest)?\s*[,)]|\breq(uest)?\s*=>|Parameters|lambda|serverless/,
  python:
    /\b(flask|fastapi|starlette|django|quart|litestar|falcon|bottle|\w*handler|statusCode|requestContext)\b/,
};
const rubyHandler = /^(private )?def (handler\b|\w+[( ] ?(context|ctx)\b)/m;

export function leavesNothingOpen({ style, entrypoint }: Wish): boolean {
  return style === 'fission' ? entrypoint !== undefined : Boolean(style && entrypoint);
}

export function inlineProject(language: Language, code: string): Project {
  const file = singleFileName[language];
  const tree = { names: [file], files: new Set([file]), manifest: async () => '' };
  return { tree, sources: new Map([[file, code]]), isInline: true };
}

export async function choose(project: Project, wish: Wish, ask: Ask): Promise<Choice> {
  const { language, former } = wish;
  const { style, entrypoint } = await infer(project, wish, ask);
  const exists = async (name: string | undefined): Promise<boolean> =>
    project.isInline || (await findEntryFiles(project.tree, language, name, style)).isPresent;
  // An app and a handler are never the same thing, whereas one handler may be called in several styles.
  const mayFit = (style !== 'app' && former?.style !== 'app') || !(await exists(entrypoint));
  if (former?.entrypoint && mayFit && (await exists(former.entrypoint)))
    return { style, entrypoint: former.entrypoint };
  const isDefault = entrypoint === defaultEntrypointOf(language, style);
  return { style, entrypoint: wish.entrypoint || (isDefault ? '' : (entrypoint ?? '')) };
}

async function infer(project: Project, wish: Wish, ask: Ask): Promise<Inferred> {
  const { language, style, entrypoint } = wish;
  const inferred = style === 'fission' ? undefined : await styleOf(project, wish, ask);
  if (inferred && inferred.style !== 'fission') return inferred;
  if (style && style !== 'fission') return { style };
  const guess = entrypoint === undefined ? fissionEntrypoint(language, project.sources) : undefined;
  return { style: 'fission', entrypoint: guess };
}

async function styleOf(
  { tree, sources, isInline }: Project,
  { language, style, entrypoint = '' }: Wish,
  ask: Ask,
): Promise<Inferred | undefined> {
  const texts = [...sources.values()];
  if (language === 'ruby') {
    const isRack = entrypoint
      ? entrypoint.endsWith('.ru')
      : tree.files.has('config.ru') && !texts.some((text) => rubyHandler.test(text));
    return isRack ? { style: 'app' } : undefined;
  }
  if (language !== 'nodejs' && language !== 'python') return undefined;
  const isFastifyPlugin =
    language === 'nodejs' && startOf(await tree.manifest('package.json')).fastifyArguments;
  if (isFastifyPlugin && !entrypoint && (style ?? 'app') === 'app') return { style: 'app' };
  if (!style && !texts.some((text) => hints[language].test(text))) return undefined;

  const { module, symbol } = splitEntrypoint(language, entrypoint);
  // A single file needs no naming, so a bare word may mean an export.
  const word = isInline && !/^index(\.js)?$/.test(module) ? module : '';
  const outcome = await ask({
    language,
    style,
    sources,
    candidates: isInline ? tree.names : (await findEntryFiles(tree, language, entrypoint)).candidates,
    symbol: entrypoint && (symbol || word),
    fissionFile: (await findEntryFiles(tree, language, entrypoint, 'fission')).found[0],
    isBuilt: await hasBuildScript(tree, language),
  });
  return 'failure' in outcome ? undefined : outcome;
}
