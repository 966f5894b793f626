import {
  type CanaryInput,
  CreateFunctionDocument,
  type CreateFunctionInput,
  DeploymentDocument,
  type DeploymentFragment,
  type Language,
  UpdateFunctionDocument,
} from '../api/generated/operations.ts';
import { found, LoadFailure } from '../api/refusals.ts';
import type { Client } from '../commands/client.ts';
import { Failure } from '../failure.ts';
import { canaryPlan, duration } from '../terminal/format.ts';
import { dim, green } from '../terminal/text.ts';
import { inferEntrypoint, inferLanguage } from './infer.ts';
import { leftOutLines } from './left-out.ts';
import { type Code, requireSoundCode } from './lint.ts';
import { requireNeededFiles } from './needed.ts';
import { awaitRollout, whatServes } from './rollout.ts';
import { openSource, type Source } from './source.ts';

export interface Plan {
  readonly path: string;
  readonly namespace: string;
  readonly name: string;
  readonly language: Language | undefined;
  readonly entrypoint: string | undefined;
  readonly lint: boolean;
  readonly check: boolean;
  readonly canary: CanaryInput | undefined;
  readonly settings: Pick<
    CreateFunctionInput,
    | 'route'
    | 'methods'
    | 'public'
    | 'timeoutSeconds'
    | 'memory'
    | 'style'
    | 'buildSecret'
    | 'ttl'
    | 'variables'
    | 'secrets'
    | 'configMaps'
  >;
}

const usualFileName = /(?<=\(|imported from )(index\.js|main\.py|handler\.rb|index\.php)\b/g;

/** Creates or updates the function, and resolves once the new code gets its calls. */
export async function deployOnce(client: Client, plan: Plan): Promise<DeploymentFragment> {
  const { api, out, shell } = client;
  const { path, namespace, name } = plan;
  const startedAt = performance.now();
  const source = await openSource(shell, path);
  const { namespace: tenant, function: existing } = await api.query(DeploymentDocument, { namespace, name });
  found(tenant, 'tenant', namespace);

  const language = chooseLanguage(plan, source, existing);
  // An entrypoint that was chosen earlier stays, like any other setting.
  const entrypoint =
    plan.entrypoint ??
    existing?.entrypoint ??
    (language ? await inferEntrypoint(source, language) : undefined);
  const facts = [language?.toLowerCase(), entrypoint, sizeOf(source)].filter(Boolean).join(', ');
  out.remark(`Deploying ${path} as ${namespace}/${name} `, dim(`(${facts})`));
  for (const line of leftOutLines(source.folder?.leftOut ?? [])) out.remark(dim(line));
  await requireNeededFiles(source, language, entrypoint);

  const code: Code =
    'code' in source.content ? source.content : { upload: await api.upload(source.content.zip) };
  if (plan.lint && language) await requireSoundCode(api, path, code, { language, entrypoint });
  const input = { namespace, name, entrypoint, check: plan.check, ...code, ...plan.settings };
  const written = await (existing
    ? api.change(UpdateFunctionDocument, { ...input, canary: plan.canary })
    : api.change(CreateFunctionDocument, { ...input, language, ttl: input.ttl || undefined })
  ).catch(async (error: unknown) => {
    if (!(error instanceof LoadFailure)) throw error;
    // The server gets a single file without its name, and calls it by its language's usual one.
    const message =
      'code' in source.content ? error.message.replace(usualFileName, () => path) : error.message;
    const { function: left } = await api.query(DeploymentDocument, { namespace, name });
    throw new Failure('failed', `${message}\n${left ? whatServes(left) : `${name} was not created.`}`);
  });

  const fn = await awaitRollout(client, written.function);
  if (fn.status === 'FAILED')
    throw new Failure('failed', `${name} is deployed, but cannot run: ${fn.statusMessage}`);
  const isUnchanged = existing?.servingRevision === fn.revision;
  out.remark(
    green(`${existing ? 'Updated' : 'Created'} ${name}`),
    `, revision ${fn.revision}, in ${duration(performance.now() - startedAt)}.`,
    isUnchanged ? ' Its code has not changed.' : '',
    fn.statusMessage ? ` ${fn.statusMessage}` : '',
  );
  if (plan.canary || fn.canary) out.remark(canaryRemark(fn));
  if (existing?.canary && existing.canary.revision !== fn.revision)
    out.remark(`This has ended the canary of revision ${existing.canary.revision}.`);
  if (!existing && !fn.public)
    out.remark(
      dim(
        `It is private. Call it with "tenantry fn invoke ${name} -t ${namespace}", or deploy with --public.`,
      ),
    );
  return fn;
}

function canaryRemark({ name, namespace, canary }: DeploymentFragment): string {
  if (!canary) return 'There is no other revision to share the calls with, so it is no canary.';
  const where = `${name} -t ${namespace.name}`;
  return `It is a canary: ${canaryPlan(canary)}. End that with "tenantry fn promote ${where}" or "tenantry fn abort ${where}".`;
}

/** Null for an existing function whose environment has an image of its own. */
function chooseLanguage(plan: Plan, source: Source, existing: DeploymentFragment | null): Language | null {
  const language = plan.language ?? inferLanguage(source);
  if (existing?.language && language && language !== existing.language) {
    const [was, is] = [existing.language.toLowerCase(), language.toLowerCase()];
    throw new Failure(
      'failed',
      `${plan.name} is a ${was} function, and this is ${is}. Delete it first, or give another --name.`,
    );
  }
  if (existing) return existing.language;
  if (language) return language;
  const isTypeScript = source.topLevel.some((name) => /\.[cm]?ts$/.test(name));
  const advice = isTypeScript ? 'Compile TypeScript to JavaScript first.' : 'Give --language.';
  throw new Failure('usage', `Cannot tell the language of ${source.path}. ${advice}`);
}

function sizeOf({ content }: Source): string {
  const bytes = 'code' in content ? Buffer.byteLength(content.code) : content.zip.length;
  if (bytes < 1000) return `${bytes} bytes`;
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
