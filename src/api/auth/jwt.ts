// What the two ways of verifying a JWT have in common.
import { isRecord, parseJson } from '../../lib/json.ts';

export type Claims = Readonly<Record<string, unknown>>;

/** Each is a claim's name and the value that it must have or include. */
export interface AdminRules {
  readonly adminClaim?: Readonly<Record<string, string>> | undefined;
  readonly readOnlyAdminClaim?: Readonly<Record<string, string>> | undefined;
}

export interface Verified {
  readonly issuer: string;
  readonly claims: Claims;
  readonly rules: AdminRules;
}

const partOf = (token: string, index: number): unknown =>
  parseJson(Buffer.from(token.split('.')[index] ?? '', 'base64url').toString());

export function isJwt(token: string): boolean {
  return token.split('.').length === 3 && isRecord(partOf(token, 0));
}

/** What the token says of itself, before anyone has vouched for it. */
export function unverifiedClaims(token: string): Claims {
  const claims = partOf(token, 1);
  return isRecord(claims) ? claims : {};
}

/** A name may be a path, such as `realm_access.roles`, unless a claim is called exactly that. */
export function satisfies(claims: Claims, rule: AdminRules['adminClaim']): boolean {
  const holds = ([name, wanted]: [string, string]): boolean => {
    const path = Object.hasOwn(claims, name) ? [name] : name.split('.');
    const value = path.reduce<unknown>((found, key) => (isRecord(found) ? found[key] : undefined), claims);
    return [value].flat().some((each) => each === wanted || (each === true && wanted === 'true'));
  };
  return rule !== undefined && Object.entries(rule).every(holds);
}
