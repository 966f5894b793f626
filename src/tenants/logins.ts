import { annotationOf, annotations } from '../cluster/markers.ts';
import type { Namespace, StringMap } from '../cluster/objects.ts';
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
  const [issuer, subject] = [annotationOf(namespace, 'ownerIssuer'), annotationOf(namespace, 'ownerSubject')];
  return issuer === undefined && subject === undefined
    ? undefined
    : { issuer: issuer ?? '', subject: subject ?? '' };
}

export function ownerMarks({ issuer, subject }: Login): StringMap {
  return { [annotations.ownerIssuer]: issuer, [annotations.ownerSubject]: subject };
}

/** The path below which a tenant's routes live. */
export function routePrefix(namespace: string): string {
  return `/${loginNamespaceName.exec(namespace)?.[1] ?? namespace}`;
}
