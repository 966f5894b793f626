import { namespaceMarks } from '../cluster/annotations.ts';
import type { Namespace } from '../cluster/objects.ts';
import { sha256 } from '../lib/hash.ts';

export const demoIssuer = 'demo';

export interface Login {
  readonly issuer: string;
  readonly subject: string;
}

const loginNamespaceName = /^fission-([0-9a-f]{12})[0-9a-f]{4}$/;

export function namespaceOfLogin({ subject }: Login): string {
  return `fission-${sha256(subject).slice(0, 16)}`;
}

export function isLoginNamespace(name: string): boolean {
  return loginNamespaceName.test(name);
}

export function ownerOf(namespace: Namespace): Login | undefined {
  const [issuer, subject] = [
    namespaceMarks.read(namespace, 'ownerIssuer'),
    namespaceMarks.read(namespace, 'ownerSubject'),
  ];
  return issuer === undefined && subject === undefined
    ? undefined
    : { issuer: issuer ?? '', subject: subject ?? '' };
}

export function ownerMarks(owner: Login | undefined): { ownerIssuer?: string; ownerSubject?: string } {
  return { ownerIssuer: owner?.issuer, ownerSubject: owner?.subject };
}

/** The path below which a tenant's routes live. */
export function routePrefix(namespace: string): string {
  return `/${loginNamespaceName.exec(namespace)?.[1] ?? namespace}`;
}
