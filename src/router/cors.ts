// A route's CORS setting. The router answers its preflights, and has the last word on which pages may read its answers.
import type { IncomingHttpHeaders } from 'node:http';
import type { Headers } from '../calls/headers.ts';
import { corsConfigShape, httpTriggerMarks } from '../cluster/annotations.ts';
import type { CorsConfig, HttpTrigger } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import { parseGoDuration } from '../lib/duration.ts';
import { quote } from '../lib/refusal.ts';

const maxListLength = 100;
const token = /^[!#$%&'*+.^`|~\w-]{1,100}$/;

/** As it is stored, if it is and has the right types. Fission's own field goes before the annotation. */
export function corsConfigOf(trigger: Draft<HttpTrigger>): CorsConfig | undefined {
  const { corsConfig } = trigger.spec;
  return corsConfig ? corsConfigShape.safeParse(corsConfig).data : httpTriggerMarks.read(trigger, 'cors');
}

/** The policy of a trigger that allows any origins, or why its setting is not followed. */
export function compileCors(trigger: Draft<HttpTrigger>): { cors?: CorsPolicy; corsProblem?: string } {
  const config = corsConfigOf(trigger);
  const isStored = trigger.spec.corsConfig || httpTriggerMarks.has(trigger, 'cors');
  const problem = config ? corsProblem(config) : isStored && 'A field has the wrong type.';
  if (problem) return { corsProblem: `Its CORS setting is ignored. ${problem}` };
  return config?.allowOrigins?.length ? { cors: new CorsPolicy(config) } : {};
}

export function corsProblem(config: CorsConfig): string | undefined {
  const { allowOrigins = [], allowMethods = [], allowHeaders = [], exposeHeaders = [], maxAge } = config;
  if ([allowOrigins, allowMethods, allowHeaders, exposeHeaders].some(({ length }) => length > maxListLength))
    return `A list may have at most ${maxListLength} entries.`;
  const odd = allowOrigins.find((origin) => origin !== '*' && !asBrowsersSend(origin));
  if (odd === 'null') return 'Any page can have the origin "null". Give * to allow every page.';
  if (odd !== undefined)
    return `${quote(odd)} is not an origin. Give a scheme, a whole host and any port, such as https://app.example.com, or *.`;
  if (config.allowCredentials && allowOrigins.includes('*'))
    return 'The origin * cannot be allowed credentials. Name each origin.';
  const name = [...allowMethods, ...allowHeaders, ...exposeHeaders].find((each) => !token.test(each));
  if (name !== undefined) return `${quote(name)} is not the name of a method or a header.`;
  if (maxAge && secondsIn(maxAge) === undefined)
    return `${quote(maxAge)} is not a span such as 30s, 10m or 2h.`;
  return undefined;
}

/** With its host in lower case and ASCII, and with no default port or final slash. */
function asBrowsersSend(origin: string): string | undefined {
  if (origin.length > 300 || !/^[a-z][\w+.-]*:\/\/[^/\\?#@*,\s]+\/?$/i.test(origin) || !URL.canParse(origin))
    return undefined;
  const { protocol, host } = new URL(origin);
  return `${protocol}//${host}`;
}

function secondsIn(span: string): number | undefined {
  const ms = span === '0' ? 0 : parseGoDuration(span);
  return ms === undefined ? undefined : Math.floor(ms / 1000);
}

/** The method that the request asks leave for, if it is a preflight. */
export function preflightMethodOf(method: string, headers: IncomingHttpHeaders): string | undefined {
  return method === 'OPTIONS' && headers.origin ? headers['access-control-request-method'] : undefined;
}

const joined = (...lists: Array<Headers[string] | readonly string[]>): string =>
  lists.flatMap((list) => list ?? []).join(', ');

export class CorsPolicy {
  readonly #config: CorsConfig;
  /** Undefined if it allows any. */
  readonly #origins: ReadonlySet<string | undefined> | undefined;

  constructor(config: CorsConfig) {
    const { allowOrigins = [] } = config;
    this.#config = config;
    this.#origins = allowOrigins.includes('*') ? undefined : new Set(allowOrigins.map(asBrowsersSend));
  }

  /** The headers of the answer to a preflight, if its origin is allowed. */
  preflight(request: IncomingHttpHeaders, methodsOfRoute: readonly string[]): Headers | undefined {
    const { allowMethods, allowHeaders, maxAge } = this.#config;
    const answer: Headers = { vary: 'Origin, Access-Control-Request-Method, Access-Control-Request-Headers' };
    if (!this.#allow(answer, request.origin)) return undefined;
    // To a browser, `*` covers neither `Authorization` nor a request with credentials.
    const spelledOut = (names: readonly string[] | undefined, asked: string): string =>
      joined(names?.includes('*') ? request[asked] : names);
    const methods = spelledOut(allowMethods, 'access-control-request-method');
    const headers = spelledOut(allowHeaders, 'access-control-request-headers');
    answer['access-control-allow-methods'] = methods || joined(methodsOfRoute);
    if (headers) answer['access-control-allow-headers'] = headers;
    if (maxAge) answer['access-control-max-age'] = String(secondsIn(maxAge));
    return answer;
  }

  /** For any other answer, be it the function's or the router's. */
  apply(answer: Headers, origin: string | undefined): void {
    delete answer['access-control-allow-origin'];
    delete answer['access-control-allow-credentials'];
    // Also when the request has no origin, or a cache would give that answer to a page.
    if (this.#origins && !/(^|,)\s*(origin|\*)\s*(,|$)/i.test(joined(answer.vary)))
      answer.vary = joined(answer.vary, 'Origin');
    if (!this.#allow(answer, origin)) return;
    const { exposeHeaders = [], allowCredentials } = this.#config;
    // With credentials, a browser takes `*` for a header's name.
    const names = allowCredentials && exposeHeaders.includes('*') ? Object.keys(answer) : exposeHeaders;
    const exposed = joined(answer['access-control-expose-headers'], names);
    if (exposed) answer['access-control-expose-headers'] = exposed;
  }

  #allow(answer: Headers, origin: string | undefined): boolean {
    if (this.#origins && !this.#origins.has(origin)) return false;
    answer['access-control-allow-origin'] = this.#origins ? origin : '*';
    if (this.#config.allowCredentials) answer['access-control-allow-credentials'] = 'true';
    return true;
  }
}
