import type { IncomingMessage, ServerResponse } from 'node:http';
import { pathOf, sendJson } from '../../lib/http-listener.ts';
import { isRecord } from '../../lib/json.ts';
import { refusal } from '../../lib/refusal.ts';
import { AuthError } from '../auth/auth-error.ts';
import { type Caller, letIn, tenantMeant } from '../auth/caller.ts';
import { answeringRefusals } from '../refusal-answers.ts';
import { valueLimit } from '../request-body.ts';
import type { ApiDeps } from '../services.ts';
import { settledTenant } from '../settled-tenant.ts';
import type { Share } from '../sharing/share.ts';
import { parsed } from './fields.ts';
import { type Received, withInput } from './input.ts';
import { sendAnswer } from './json-answer.ts';
import { readJson } from './json-body.ts';
import { openApiDocument } from './openapi.ts';
import { basePath, type Route } from './route.ts';
import { routesAt } from './route-table.ts';
import { credential } from './routes/login.ts';

/** Anyone may send this much, since it is read before the caller is known. */
const maxSignInBytes = 64 * 1024;

interface Exchange {
  readonly route: Route;
  readonly name: string;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
}

export function isConsolePath(path: string): boolean {
  return path.startsWith(`${basePath}/`);
}

/** Everything below `/console/api/`. */
export async function serveConsole(
  deps: ApiDeps,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = pathOf(request.url ?? '').slice(basePath.length);
  if (path === '/openapi.json')
    return request.method === 'GET'
      ? sendJson(response, 200, openApiDocument())
      : wrongMethod(response, ['GET']);

  const matches = routesAt(path);
  const match = matches.find(({ route }) => route.method === request.method);
  if (matches.length === 0)
    return sendJson(response, 404, { error: `There is nothing at this path. See ${basePath}/openapi.json.` });
  const allowed = matches.map(({ route }) => route.method);
  if (!match) return wrongMethod(response, allowed);

  const answer = match.route.signsIn ? answerSignIn : answerCaller;
  await answeringRefusals(
    response,
    () => answer(deps, { ...match, request, response }),
    match.route.refusalStatuses,
  );
}

function answerSignIn(deps: ApiDeps, exchange: Exchange): Promise<void> {
  const tooLarge = (): Error => refusal('TOO_LARGE', `The body is larger than ${maxSignInBytes} bytes.`);
  const limit = { maxBytes: maxSignInBytes, tooLarge };
  return answerInTurn(deps, exchange, undefined, async (share) => {
    const { value } = await readJson(exchange.request, share, limit, valueLimit(deps.limits));
    const input = parsed(credential, value);
    const caller = letIn(await admit(deps, exchange.request, input.token, input.env), exchange.route.scope);
    requireTenant(caller);
    return handle(deps, exchange, { caller, share, input, bytes: [] });
  });
}

async function answerCaller(deps: ApiDeps, exchange: Exchange): Promise<void> {
  const { route, name, request } = exchange;
  const caller = await admit(deps, request);
  if (caller instanceof AuthError) throw caller;

  // The audit covers refusals too, so it starts before the body that names a new object has been read.
  const attempt = { action: route.action ?? '', target: name || undefined, input: undefined as unknown };
  const work = (share: Share): Promise<object> => {
    requireTenant(letIn(caller, route.scope, route));
    return withInput(deps, exchange, caller, share, (received) => {
      attempt.target ??= nameIn(received.input);
      attempt.input = received.input;
      return handle(deps, exchange, { ...received, caller, share });
    });
  };
  await answerInTurn(deps, exchange, caller, (share) =>
    route.action ? deps.audit.run(caller, attempt, () => work(share)) : work(share),
  );
}

function answerInTurn(
  { commons }: ApiDeps,
  { route, response }: Exchange,
  caller: Caller | undefined,
  work: (share: Share) => Promise<object>,
): Promise<void> {
  return commons.serve(caller, response, async (share) =>
    sendAnswer(response, share, route.status ?? 200, await work(share)),
  );
}

async function handle(
  { services }: ApiDeps,
  { route, name, request }: Exchange,
  call: Received & { caller: Caller; share: Share },
): Promise<object> {
  const tenant = route.answersEarly
    ? tenantMeant(services.manager.records, call.caller, undefined)
    : await settledTenant(services, call.caller, undefined);
  return route.handle({ ...call, services, tenant, name, headers: request.headers });
}

/** No tenant is let in before the server has started, so the services are ready for whoever passes. */
async function admit(
  { authenticator, allowances }: ApiDeps,
  { headers }: IncomingMessage,
  token?: string,
  env?: string,
): Promise<Caller | AuthError> {
  return allowances.admit(await authenticator.authenticate(headers, token, env));
}

function requireTenant({ namespace }: Caller): void {
  if (namespace) return;
  const advice = "Use a tenant's token, or GraphQL, where the namespace can be named.";
  throw new AuthError('FORBIDDEN', `An admin has no namespace in the console API. ${advice}`);
}

function nameIn(input: unknown): string | undefined {
  return isRecord(input) && typeof input.name === 'string' ? input.name : undefined;
}

function wrongMethod(response: ServerResponse, allowed: readonly string[]): void {
  sendJson(response, 405, { error: `Use ${allowed.join(' or ')}.` }, { allow: allowed.join(', ') });
}
