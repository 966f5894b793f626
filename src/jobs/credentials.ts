import type { Headers } from '../calls/headers.ts';
import type { StoredHeaders } from '../history/queue/job.ts';
import { ownTokenPrefix } from '../lib/secrets.ts';

/** A signature is no credential: it is good for its own message alone, which a webhook's job has to check. */
const credentialName =
  /auth(orization|entication)?$|cookie|token|secret|passw(or)?d|credential|jwt|(api|access|auth|client|functions|private|subscription)[-_.]?key/;

/** What may be stored of a request's or an answer's headers, whose names are in lower case. */
export function withoutCredentials(all: Headers): { headers: StoredHeaders; droppedHeaders: string[] } {
  const given = Object.entries(all).filter(
    (entry): entry is [string, string | string[]] => entry[1] !== undefined,
  );
  const isCredential = ([name, value]: (typeof given)[number]): boolean =>
    credentialName.test(name) ||
    [value].flat().some((text) => text.startsWith(ownTokenPrefix) || /^(bearer|basic) \S+$/i.test(text));
  return {
    headers: Object.fromEntries(given.filter((header) => !isCredential(header))),
    droppedHeaders: given.filter(isCredential).map(([name]) => name),
  };
}
