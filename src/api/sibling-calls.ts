// Where functions call their own tenant's functions by name. Nothing else takes a function's token, and this takes no other.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { depthIn, isMark, likeliest, markHeader } from '../calls/depth.ts';
import { requestIdOf } from '../calls/headers.ts';
import { parseTarget } from '../calls/paths.ts';
import { CallError, maxDepth } from '../executor/call-error.ts';
import { type HttpHandlers, sendJson } from '../lib/http-listener.ts';
import { quote } from '../lib/refusal.ts';
import { asksForJob } from '../router/enqueue.ts';
import { proxyTo, sendCallError } from '../router/proxy.ts';
import { accessVariables } from '../workloads/function-access.ts';
import { bearerToken } from './auth/authenticator.ts';
import type { MarkQuery, Peers } from './replicas/peers.ts';
import type { ApiDeps } from './services.ts';

/** Their path on the API port, where there is no port for them alone. */
export const siblingsPath = '/siblings';

const noToken = `Send the ${accessVariables.token} of a function that exists, and whose tenant is active, as "Authorization: Bearer <token>".`;

export function siblingCalls(
  { services, system: { readiness } }: ApiDeps,
  basePath: string,
  peers?: Peers,
): HttpHandlers {
  /** The call that has made a request, where the host could not say. It is only sure if the hint has named it. */
  async function inferMark(query: MarkQuery): Promise<string | undefined> {
    const here = services.invoker.marksOn(query.tenantUid, query.functionName);
    const isSettled = query.hint !== undefined && here.includes(query.hint);
    return likeliest(
      isSettled || !peers ? here : [...here, ...(await peers.marksElsewhere(query))],
      query.hint,
    );
  }

  async function request(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers } = request;
    const requestId = requestIdOf(headers);
    const refuse = (status: number, error: string): void =>
      sendJson(
        response,
        status,
        { error, requestId },
        status === 401 ? { 'www-authenticate': 'Bearer' } : {},
      );
    if (!readiness.started && !(await readiness.startsSoon()))
      return sendCallError(response, new CallError('not-ready'), requestId, false, { 'retry-after': '1' });

    // PHP's host cannot add a header, so it puts the mark after the token. Code may have kept that from an earlier call.
    const [token = '', hint] = bearerToken(headers.authorization)?.split('~') ?? [];
    const holder = services.tokenHolders(token);
    if (!holder) return refuse(401, noToken);
    for (const name in headers) if (headers[name]?.includes(token)) delete headers[name];

    const url = (request.url ?? '').slice(basePath.length);
    const { raw, query } = parseTarget(url);
    const [, functionName = '', ...rest] = raw.split('/');
    const { tenant } = holder;
    if (!services.views.functions.get(tenant, functionName))
      return refuse(404, `The tenant has no function named ${quote(functionName)}.`);

    // There are two if both the code and its host have sent one.
    const told = headers[markHeader]?.toString().split(/\s*,\s*/);
    if (told && !told.every(isMark))
      return refuse(400, 'X-Fission-Call must be the value that the calling function was sent, or 0.');
    const mark = told
      ? likeliest(told)
      : await inferMark({ tenantUid: tenant.uid, functionName: holder.functionName, hint });
    const depth = depthIn(mark ?? '0') + 1;
    if (depth > maxDepth) {
      const error = new CallError('loop');
      const call = {
        tenant,
        functionName,
        method: request.method ?? 'GET',
        path: '/',
        headers: { 'x-request-id': requestId },
      };
      services.invoker.refuse(call, error);
      return sendCallError(response, error, requestId, false);
    }
    // Nobody waits for a job.
    const sender = asksForJob(request)
      ? undefined
      : { functionName: holder.functionName, mark: told || mark === hint ? mark : undefined };
    proxyTo(
      services,
      { authenticated: true, depth },
      { tenant, functionName, path: `/${rest.join('/')}${query}`, params: [] },
      { basePath, url, isOnTenantHost: false, sender },
      request,
      response,
    );
  }

  return { request };
}

/** Before the API port's own rules: every replica answers these itself, and no web page has a function's token. */
export function withSiblingCalls(siblings: HttpHandlers, api: HttpHandlers): HttpHandlers {
  const handlersOf = ({ url }: IncomingMessage) => (url?.startsWith(`${siblingsPath}/`) ? siblings : api);
  return {
    request: (request, response) => handlersOf(request).request(request, response),
    upgrade: (request, socket, head) => handlersOf(request).upgrade?.(request, socket, head) === true,
  };
}
