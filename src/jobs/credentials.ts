import { timingSafeEqual } from 'node:crypto';
import type { Headers } from '../calls/headers.ts';
import type { StoredHeaders } from '../history/queue/job.ts';
import { ownTokenPrefix, sameSecret } from '../lib/secrets.ts';

/** A signature is no credential: it is good for its own message alone, which a webhook's job has to check. */
const credentialName =
  /auth(orization|entication)?$|cookie|token|secret|passw(or)?d|credential|jwt|(api|access|auth|client|functions|private|subscription)[-_.]?key/;

/** It holds a piece of the path, such as the `{token}` of a link in a mail, and the path is stored anyway. */
const routeParameter = 'x-fission-params-';
/** The prefix alone would not do, since other systems begin their tenants' ids with it. */
const ownToken = new RegExp(`${ownTokenPrefix}([\\da-f]{16}_[\\w-]{32}|fn_[\\w.-]{1,320}_[\\da-f]{64})`);

/** Whether one of this server's tokens is anywhere in the text. An admin token that was set may look like anything. */
export function holdsOwnToken(text: string, adminToken?: string): boolean {
  if (ownToken.test(text)) return true;
  if (!adminToken) return false;
  // One such as "dev" is part of many an innocent text.
  if (adminToken.length < 12) return sameSecret(text, adminToken);
  // Strangers send such text, so the time must not tell how much of a guess was right.
  const [bytes, secret] = [Buffer.from(text), Buffer.from(adminToken)];
  for (let end = secret.length; end <= bytes.length; end++)
    if (timingSafeEqual(bytes.subarray(end - secret.length, end), secret)) return true;
  return false;
}

/** What may be stored of a request's or an answer's headers, whose names are in lower case. */
export function withoutCredentials(
  all: Headers,
  adminToken?: string,
): { headers: StoredHeaders; droppedHeaders: string[] } {
  const given = Object.entries(all).filter(
    (entry): entry is [string, string | string[]] => entry[1] !== undefined,
  );
  const isCredential = ([name, value]: (typeof given)[number]): boolean =>
    (credentialName.test(name) && !name.startsWith(routeParameter)) ||
    [value].flat().some((text) => holdsOwnToken(text, adminToken) || /^(bearer|basic) \S+$/i.test(text));
  const droppedHeaders = given.filter(isCredential).map(([name]) => name);
  const dropped = new Set(droppedHeaders);
  return {
    headers: Object.fromEntries(given.filter(([name]) => !dropped.has(name))),
    droppedHeaders,
  };
}
