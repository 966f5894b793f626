// What a Namespace says of its domains. `tenantry.io/domains` asks for names, and anyone with kubectl may write
// it. A name is the tenant's only once the leader has granted it, in an annotation of its own.
import * as z from 'zod';
import { AnnotationCodec, json } from '../cluster/annotation-codec.ts';
import { type Domain, namespaceMarks } from '../cluster/annotations.ts';
import type { Namespace } from '../cluster/objects.ts';
import { readDomainName } from './domain-names.ts';

export const maxDomains = 50;

const grant = z.object({ host: z.string(), function: z.string().optional(), since: z.number() });
export type Grant = z.infer<typeof grant>;

export const grantMarks = new AnnotationCodec({
  /** With the namespace's UID, so that a copy of its manifest is granted nothing. */
  grants: json('tenantry.io/granted-domains', z.object({ uid: z.string(), domains: z.array(grant) })),
});

export interface Claims {
  /** The entries of its annotation, as they are written. */
  readonly written: readonly Domain[];
  /** Those that count, by their clean names. */
  readonly asked: ReadonlyMap<string, Domain>;
  /** Its grants for names that it still asks for. */
  readonly granted: readonly Grant[];
  readonly problems: readonly string[];
}

const { key } = namespaceMarks.fields.domains;
const mostProblems = 5;

/** Undefined until the leader has seen it ask for a name as a tenant. */
export function grantsIn(namespace: Namespace): Grant[] | undefined {
  const stored = grantMarks.read(namespace, 'grants');
  return stored?.uid === namespace.metadata.uid ? stored.domains : undefined;
}

/** Its name in the one spelling, if it is a name at all. */
export function hostOf({ host }: Pick<Domain, 'host'>): string | undefined {
  const name = readDomainName(host);
  return 'host' in name ? name.host : undefined;
}

export function claimsOf(namespace: Namespace): Claims {
  const grants = grantsIn(namespace) ?? [];
  const read = namespaceMarks.has(namespace, 'domains') ? namespaceMarks.read(namespace, 'domains') : [];
  // A slip of the hand must not take a site down, or hand its name to a tenant that waits for it.
  const written = read ?? grants.map(withoutTime);
  const problems = read
    ? []
    : [`The annotation ${key} is ignored, since it is not a list such as [{"host":"shop.example.com"}].`];
  const named = new Map<string, Domain>();
  for (const entry of written) {
    const name = readDomainName(entry.host);
    if ('problem' in name) problems.push(`An entry of ${key} is ignored. ${name.problem}`);
    else if (!named.has(name.host)) named.set(name.host, { ...entry, host: name.host });
  }
  if (named.size > maxDomains)
    problems.unshift(`${key} has ${named.size} names, and no more than ${maxDomains} are served.`);
  const granted = grants.filter(({ host }) => named.has(host)).slice(0, maxDomains);
  const asked = new Map<string, Domain>();
  for (const { host } of [...granted, ...named.values()])
    if (asked.size < maxDomains) asked.set(host, named.get(host) as Domain);
  return { written, asked, granted, problems: problems.slice(0, mostProblems) };
}

/** The domains that are its own, if it has any. */
export function domainsOf(namespace: Namespace): Domain[] | undefined {
  const granted = grantsIn(namespace) && claimsOf(namespace).granted;
  return granted?.length ? granted.map(withoutTime) : undefined;
}

function withoutTime({ since: _since, ...domain }: Grant): Domain {
  return domain;
}
