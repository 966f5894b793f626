import {
  BeforeDeployDocument,
  CreateFunctionDocument,
  type DeploymentFragment,
  UpdateFunctionDocument,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import type { Client } from '../commands/client.ts';
import { Failure } from '../failure.ts';
import { green } from '../terminal/text.ts';
import { canaryRemark, type Plan } from './deploy.ts';
import { awaitRollout } from './rollout.ts';

export interface ImagePlan extends Pick<Plan, 'namespace' | 'name' | 'check' | 'canary' | 'settings'> {
  readonly image: string;
  readonly port: number | undefined;
  readonly command: string[] | undefined;
}

/** `shop` for `example.com:5000/acme/shop:1.2`. */
export const nameOfImage = (image: string): string => image.replace(/^.*\//, '').replace(/[:@].*/, '');

/** Creates or updates a function that is a container image, and resolves once that gets its calls. */
export async function deployImage(
  client: Client,
  { canary, settings, ...plan }: ImagePlan,
): Promise<DeploymentFragment> {
  const { api, out } = client;
  const { namespace, name, image } = plan;
  const { namespace: tenant, function: existing } = await api.query(BeforeDeployDocument, {
    namespace,
    name,
  });
  found(tenant, 'tenant', namespace);
  out.remark(`Deploying ${image} as ${namespace}/${name}`);
  const input = { ...plan, ...settings };
  const written = await (existing
    ? api.change(UpdateFunctionDocument, { ...input, canary })
    : api.change(CreateFunctionDocument, { ...input, ttl: input.ttl || undefined }));
  const fn = await awaitRollout(client, written.function);
  if (fn.status === 'FAILED')
    throw new Failure('failed', `${name} is deployed, but cannot run: ${fn.statusMessage}`);
  out.remark(
    green(`${existing ? 'Updated' : 'Created'} ${name}`),
    `, revision ${fn.revision}.`,
    fn.statusMessage ? ` ${fn.statusMessage}` : '',
  );
  if (canary || fn.canary) out.remark(canaryRemark(fn));
  return fn;
}
