import { httpMethods } from '../../client/http-methods.ts';
import { stylesOfLanguage } from '../../workloads/language-styles.ts';
import {
  BeforeDeployDocument,
  type CanaryInput,
  CreateFunctionDocument,
  type CreateFunctionInput,
  DeployedRouteDocument,
  DeploymentDocument,
  type DeploymentFragment,
  FindEnvironmentDocument,
  type Language,
  UpdateFunctionDocument,
} from '../api/generated/operations.ts';
import { found, LoadFailure } from '../api/refusals.ts';
import type { Client } from '../commands/client.ts';
import { Failure } from '../failure.ts';
import { canaryPlan, duration } from '../terminal/format.ts';
import { dim, green } from '../terminal/text.ts';
import { hasSources, inferLanguage } from './infer.ts';
import { leftOutLines } from './left-out.ts';
import { type Code, requireSoundCode } from './lint.ts';
import { onServer, requireNeededFiles } from './needed.ts';
import { awaitRollout, whatServes } from './rollout.ts';
import { openSource, requireUnsent, type Source, withOwnFileName } from './source.ts';

export interface Plan {
  readonly path: string;
  readonly namespace: string;
  readonly name: string;
  readonly language: Language | undefined;
  /** One of the tenant's environments, in place of `language`. */
  readonly environment?: string | undefined;
  readonly entrypoint: string | undefined;
  /** The dotenv files that `settings` came from. */
  readonly variablesFile?: readonly string[];
  readonly lint: boolean;
  readonly check: boolean;
  readonly canary: CanaryInput | undefined;
  readonly settings: Pick<
    CreateFunctionInput,
    | 'route'
    | 'methods'
    | 'public'
    | 'cors'
    | 'timeoutSeconds'
    | 'streamSeconds'
    | 'memory'
    | 'style'
    | 'buildSecret'
    | 'ttl'
    | 'variables'
    | 'secrets'
    | 'configMaps'
    | 'jobSettings'
    | 'executor'
    | 'minInstances'
    | 'maxInstances'
    | 'requestsPerInstance'
    | 'idleSeconds'
    | 'onceOnly'
    | 'targetCpuPercent'
  >;
}

/** Creates or updates the function, and resolves once the new code gets its calls. */
export async function deployOnce(client: Client, plan: Plan): Promise<DeploymentFragment> {
  const { api, out, shell } = client;
  const { path, namespace, name, environment } = plan;
  const startedAt = performance.now();
  const source = await openSource(shell, path);
  await requireUnsent(shell, source, plan.variablesFile);
  const { namespace: tenant, function: existing } = await api.query(BeforeDeployDocument, {
    namespace,
    name,
  });
  found(tenant, 'tenant', namespace);

  const language = environment
    ? await languageOfEnvironment(client, namespace, environment)
    : chooseLanguage(plan, source, existing);
  const style = plan.settings.style ?? existing?.style ?? undefined;
  const keepsStyle = existing !== null && existing.style === style;
  // An entrypoint that was chosen earlier stays with its style, like any other setting.
  const entrypoint = plan.entrypoint ?? (keepsStyle ? (existing.entrypoint ?? '') : undefined);
  const facts = [language?.toLowerCase(), entrypoint, sizeOf(source)].filter(Boolean).join(', ');
  out.remark(`Deploying ${path} as ${namespace}/${name} `, dim(`(${facts})`));
  for (const line of leftOutLines(source.folder?.leftOut ?? [])) out.remark(dim(line));
  const hasBuildSecret = Boolean(plan.settings.buildSecret ?? existing?.buildSecret);
  await requireNeededFiles(source, language, { entrypoint, style: style && onServer(style), hasBuildSecret });

  const code: Code =
    'code' in source.content ? source.content : { upload: await api.upload(source.content.zip) };
  if (plan.lint && language) await requireSoundCode(api, source, code, { language, entrypoint, style });
  const input = {
    namespace,
    name,
    environment,
    entrypoint: plan.entrypoint,
    check: plan.check,
    ...code,
    ...plan.settings,
  };
  const written = await (existing
    ? api.change(UpdateFunctionDocument, { ...input, canary: plan.canary })
    : api.change(CreateFunctionDocument, {
        ...input,
        language: environment ? undefined : language,
        ttl: input.ttl || undefined,
      })
  ).catch(async (error: unknown) => {
    if (!(error instanceof LoadFailure)) throw error;
    const message = 'code' in source.content ? withOwnFileName(error.message, path) : error.message;
    const { function: left } = await api.query(DeploymentDocument, { namespace, name });
    throw new Failure('failed', `${message}\n${left ? whatServes(left) : `${name} was not created.`}`);
  });

  // Before the build, which may fail for being that of the wrong style.
  if (!keepsStyle && written.function.style) out.remark(styleRemark(plan, written.function));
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
  if (!keepsStyle) {
    const { function: routed } = await api.query(DeployedRouteDocument, { namespace, name });
    if (routed?.route) out.remark(`Its route is ${routed.route}, for ${inWords(routed.methods)}.`);
  }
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

function styleRemark({ settings }: Plan, { language, style, entrypoint }: DeploymentFragment): string {
  const chosen = `Its style is ${style?.toLowerCase()}${entrypoint ? `, with the entrypoint ${entrypoint}` : ''}`;
  const others = (language ? stylesOfLanguage[onServer(language)] : []).filter(
    (each) => each !== style?.toLowerCase(),
  );
  if (settings.style || others.length === 0) return `${chosen}.`;
  return `${chosen}, as told from its files. To choose another, deploy with --style ${others.join(' or ')}.`;
}

/** HEAD goes with GET. */
function inWords(methods: readonly string[]): string {
  const hasAll = httpMethods.every((method) => method === 'HEAD' || methods.includes(method));
  return hasAll ? 'every method' : methods.join(', ');
}

export function canaryRemark({ name, namespace, canary }: DeploymentFragment): string {
  if (!canary) return 'There is no other revision to share the calls with, so it is no canary.';
  const where = `${name} -t ${namespace.name}`;
  return `It is a canary: ${canaryPlan(canary)}. End that with "tenantry fn promote ${where}" or "tenantry fn abort ${where}".`;
}

async function languageOfEnvironment(
  { api }: Client,
  namespace: string,
  name: string,
): Promise<Language | null> {
  const { environment } = await api.query(FindEnvironmentDocument, { namespace, name });
  return found(environment, 'environment', name, namespace).language;
}

/** Null for an existing function whose environment has an image of its own. */
function chooseLanguage(plan: Plan, source: Source, existing: DeploymentFragment | null): Language | null {
  const mayStay = existing?.language && hasSources(source.seen, existing.language);
  const language = plan.language ?? (mayStay ? existing.language : inferLanguage(source.seen));
  if (existing?.language && language && language !== existing.language) {
    const [was, is] = [existing.language.toLowerCase(), language.toLowerCase()];
    throw new Failure(
      'failed',
      `${plan.name} is a ${was} function, and this is ${is}. Delete it first, or give another --name.`,
    );
  }
  if (existing) return existing.language;
  if (language) return language;
  throw new Failure('usage', `Cannot tell the language of ${source.path}. Give --language.`);
}

function sizeOf({ content }: Source): string {
  const bytes = 'code' in content ? Buffer.byteLength(content.code) : content.zip.length;
  if (bytes < 1000) return `${bytes} bytes`;
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
