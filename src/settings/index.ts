// The server's settings. Each is defined once, and its flag, variable, help and documentation follow from that.
//
// A value that is not valid is refused at start, with the name of its setting.
import { resolve } from 'node:path';
import { StartError } from '../lib/errors.ts';
import { quote } from '../lib/refusal.ts';
import type { Step } from '../tenants/steps/http-step.ts';
import { isOnLoopback, isOverIPv6 } from '../workloads/egress.ts';
import { sections } from './definitions.ts';
import type { Definition } from './sections/section.ts';
import { withSecrets } from './sections/steps.ts';

type Intersection<Union> = (Union extends unknown ? (all: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;
type Definitions = Intersection<(typeof sections)[keyof typeof sections]>;
type ValueOf<D> = D extends Definition<infer T> ? (D extends { default: string } ? T : T | undefined) : never;

type Values = { readonly [Key in keyof Definitions]: ValueOf<Definitions[Key]> };

/** Every setting, validated. */
export type Config = Omit<Values, 'steps'> & { readonly steps: readonly Step[] };

export interface Setting extends Definition<unknown> {
  readonly section: string;
  readonly key: string;
  readonly flag: string;
  readonly variable: string;
}

export const settings: readonly Setting[] = Object.entries(sections).flatMap(([section, definitions]) =>
  Object.entries<Definition<unknown>>(definitions).map(([key, definition]) => {
    const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const variable = definition.variable ?? `TENANTRY_${flag.replaceAll('-', '_').toUpperCase()}`;
    return { ...definition, section, key, flag, variable };
  }),
);

type Texts = Readonly<Record<string, string | undefined>>;

/** A flag beats a variable, which beats the default. An empty value counts as none. */
export function readConfig(variables: Texts, flags: Texts = {}): Config {
  const problems: string[] = [];
  const values = settings.map((setting): [string, unknown] => {
    const fromFlag = flags[setting.flag]?.trim();
    const given = fromFlag || variables[setting.variable]?.trim() || setting.default;
    const result = given === undefined ? undefined : setting.type.safeParse(given);
    if (result?.error) {
      const value = setting.secret ? '' : ` ${quote(given ?? '')}`;
      const reason = result.error.issues[0]?.message.replace(/\.$/, '');
      problems.push(`Bad value${value} for ${fromFlag ? `--${setting.flag}` : setting.variable}: ${reason}.`);
    }
    return [setting.key, result?.data];
  });
  if (problems.length > 0) throw new StartError(problems.join(' '));

  const given = Object.fromEntries(values) as Values;
  const config = { ...given, steps: withSecrets(given.steps ?? [], variables) };
  if (config.port !== 0 && config.port === config.routerPort) {
    throw new StartError(`TENANTRY_PORT and TENANTRY_ROUTER_PORT are both ${config.port}; they must differ.`);
  }
  if (config.leaderElection && config.backend !== 'kubernetes') {
    throw new StartError(
      'TENANTRY_LEADER_ELECTION needs the kubernetes backend. The embedded one is one server.',
    );
  }
  if (config.leaderElection && ['0.0.0.0', '::'].includes(config.podAddress ?? config.host)) {
    throw new StartError(
      'TENANTRY_LEADER_ELECTION needs TENANTRY_POD_ADDRESS, at which other replicas reach this one.',
    );
  }
  if (config.leaderElection && sharesArchives(config) && config.databaseUrl === undefined) {
    throw new StartError(
      'With TENANTRY_LEADER_ELECTION and archives in S3 or on a shared volume, two servers can run at once, so they must share their history too. Create a PostgreSQL database, and set TENANTRY_DATABASE_URL.',
    );
  }
  requireUsableOpenings(config);
  return { ...config, dataDir: resolve(config.dataDir) };
}

/** An entry that opens nothing would leave its author looking for the fault elsewhere. */
function requireUsableOpenings({ backend, egressAllow = [] }: Config): void {
  if (egressAllow === 'all') return;
  if (backend === 'kubernetes' && egressAllow.some(isOnLoopback)) {
    throw new StartError(
      "TENANTRY_EGRESS_ALLOW cannot open localhost on Kubernetes, where that is each pod itself. Give the host's address, or name a namespace in TENANTRY_EGRESS_NAMESPACES.",
    );
  }
  if (backend === 'embedded' && egressAllow.some(isOverIPv6)) {
    throw new StartError(
      'TENANTRY_EGRESS_ALLOW cannot open IPv6 addresses on the embedded backend, whose sandbox has only IPv4.',
    );
  }
}

/** Whether another server could read this one's archives. */
export function sharesArchives({ s3Bucket, sharedDataDir }: Config): boolean {
  return s3Bucket !== undefined || sharedDataDir;
}

/** It leaves out the limits that follow the function quota, unless they were set. */
export function defaultQuotaOf(config: Config): Record<string, string> {
  return Object.fromEntries(
    settings.flatMap(({ key, quota, quotaByBackend }) => {
      const limit = quota && (config[key as keyof Config] ?? quotaByBackend?.[config.backend]);
      return limit === undefined ? [] : [[quota, String(limit)]];
    }),
  );
}
