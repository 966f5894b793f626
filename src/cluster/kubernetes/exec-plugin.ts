import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Cluster, User } from '@kubernetes/client-node';
import * as z from 'zod';
import { messageOf } from '../../lib/errors.ts';
import { parseJson } from '../../lib/json.ts';

/** The `exec` of a kubeconfig's user. */
export interface PluginSpec {
  readonly apiVersion?: string;
  readonly command: string;
  readonly args?: string[] | null;
  readonly env?: Array<{ name: string; value: string }> | null;
  readonly provideClusterInfo?: boolean;
}

type Proof = Pick<User, 'token' | 'certData' | 'keyData'>;

const pem = z.string().transform((text) => Buffer.from(text).toString('base64'));
const answer = z.object({
  status: z.object({
    token: z.string().optional(),
    clientCertificateData: pem.optional(),
    clientKeyData: pem.optional(),
    expirationTimestamp: z.string().nullish(),
  }),
});

/**
 * Gets a credential from a kubeconfig's exec plugin, and keeps it until it expires or is refused. The official
 * client would run the plugin again with each reading of the file, and wait for it for ever.
 */
export class ExecPlugin {
  readonly #deadlineMs: number;
  #kept: { readonly key: string; readonly proof: Proof; readonly expiresAt: number } | undefined;

  constructor(deadlineMs: number) {
    this.#deadlineMs = deadlineMs;
  }

  /** The kept credential, if it is this plugin's and lasts for long enough, or else a new one. */
  async proofUntil(neededUntil: number, spec: PluginSpec, cluster: Cluster): Promise<Proof> {
    const key = JSON.stringify([spec, cluster]);
    if (this.#kept?.key === key && this.#kept.expiresAt > neededUntil) return this.#kept.proof;
    // What it printed may hold a secret, so no error quotes it.
    const status = answer.safeParse(parseJson(await this.#run(spec, cluster))).data?.status;
    if (!status?.token && !status?.clientCertificateData)
      throw new Error(`the credential plugin ${spec.command} printed no token or certificate`);
    const proof = {
      token: status.token,
      certData: status.clientCertificateData,
      keyData: status.clientKeyData,
    };
    const expiresAt = Date.parse(status.expirationTimestamp ?? '') || Number.POSITIVE_INFINITY;
    this.#kept = { key, proof, expiresAt };
    return proof;
  }

  forget(): void {
    this.#kept = undefined;
  }

  async #run(spec: PluginSpec, { server, caData }: Cluster): Promise<string> {
    const { apiVersion, command, args, env, provideClusterInfo } = spec;
    const cluster = provideClusterInfo ? { server, 'certificate-authority-data': caData } : undefined;
    const request = { apiVersion, kind: 'ExecCredential', spec: { interactive: false, cluster } };
    const running = promisify(execFile)(command, args ?? [], {
      env: {
        ...process.env,
        ...Object.fromEntries((env ?? []).map(({ name, value }) => [name, value])),
        KUBERNETES_EXEC_INFO: JSON.stringify(request),
      },
      timeout: this.#deadlineMs,
      killSignal: 'SIGKILL',
    });
    // A plugin that asks a question gets no answer, and should not wait for one.
    running.child.stdin?.end();
    const { stdout } = await running.catch((error: Error & { stderr?: string }) => {
      const outcome = running.child.killed
        ? `did not finish in ${this.#deadlineMs / 1000} s`
        : `failed: ${error.stderr?.trim().slice(0, 500) || messageOf(error).trim()}`;
      throw new Error(`the credential plugin ${command} ${outcome}`);
    });
    return stdout;
  }
}
