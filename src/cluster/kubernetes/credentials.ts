import type { Agent, RequestOptions } from 'node:https';
import type { Clock } from '../../lib/clock.ts';
import { ExecPlugin } from './exec-plugin.ts';

export interface Access {
  readonly server: string;
  readonly options: Pick<RequestOptions, 'agent' | 'auth' | 'headers'>;
}

export interface CredentialSource {
  /** A path, or several as in `KUBECONFIG`. Without one, the pod's own service account is used. */
  readonly kubeconfig: string | undefined;
  /** One of the kubeconfig's contexts, in place of its current one. */
  readonly context?: string | undefined;
}

/** Tokens and certificates in files rotate; this is how stale ours may get. */
const maxAgeMs = 60_000;

/**
 * How to reach the API server and prove who we are. The official client reads the kubeconfig, so client
 * certificates and proxies work as they do for it.
 */
export class Credentials {
  readonly #clock: Clock;
  readonly #source: CredentialSource;
  readonly #plugin: ExecPlugin;
  #current: { access: Promise<Access>; readAt: number } | undefined;
  #connections: { identity: string; agent: Agent } | undefined;

  constructor(clock: Clock, source: CredentialSource, pluginDeadlineMs: number) {
    this.#clock = clock;
    this.#source = source;
    this.#plugin = new ExecPlugin(pluginDeadlineMs);
  }

  get(): Promise<Access> {
    if (!this.#current || Math.abs(this.#clock.now() - this.#current.readAt) > maxAgeMs) {
      const access = this.#read();
      access.catch(() => this.refused(access));
      this.#current = { access, readAt: this.#clock.now() };
    }
    return this.#current.access;
  }

  /** Makes the next request read everything again: once, however many requests were refused with this access. */
  refused(access: Promise<Access>): void {
    if (this.#current?.access !== access) return;
    this.#current = undefined;
    this.#plugin.forget();
  }

  async #read(): Promise<Access> {
    // Imported here, since the embedded backend need not pay for the official client.
    const { loadKubeconfig } = await import('./kubeconfig.ts');
    const config = loadKubeconfig(this.#source.kubeconfig, this.#source.context);
    const cluster = config.getCurrentCluster();
    if (!cluster) throw new Error('the kubeconfig has no current context');
    const user = config.getCurrentUser();
    if (user?.exec) {
      const proof = await this.#plugin.proofUntil(this.#clock.now() + maxAgeMs, user.exec, cluster);
      const given = Object.entries(proof).filter(([, value]) => value);
      config.users = [{ ...user, exec: undefined, ...Object.fromEntries(given) }];
    }
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);

    // The client makes a new agent each time, without keep-alive. Share one while it stays valid.
    const identity = JSON.stringify([cluster, String(options.ca), String(options.cert)]);
    if (this.#connections?.identity !== identity) {
      this.#connections = { identity, agent: Object.assign(options.agent as Agent, { keepAlive: true }) };
    }
    const { auth, headers } = options;
    return {
      server: cluster.server.replace(/\/+$/, ''),
      options: { agent: this.#connections.agent, auth, headers },
    };
  }
}
