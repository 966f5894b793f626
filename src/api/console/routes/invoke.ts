import * as z from 'zod';
import { invoke } from '../../../calls/invocation.ts';
import { refusal } from '../../../lib/refusal.ts';
import { requireMayCall, seesCauses } from '../../auth/caller.ts';
import { roomForInvocation } from '../../sharing/invocation-room.ts';
import { route } from '../route.ts';
import { namedFunction, noSuchFunction } from './function-reads.ts';

const asJson = [{ name: 'content-type', value: 'application/json' }];

export const invokeRoute = route({
  method: 'POST',
  path: '/functions/{name}/invoke',
  scope: 'CALL',
  id: 'invokeFunction',
  action: 'invokeFunction',
  summary: 'Calls a function with POST, whatever its route allows.',
  json: z.unknown().describe('Any JSON. The function gets it as it was sent.'),
  passesJsonOn: true,
  answer: z.object({
    status: z.number().describe("The function's own."),
    latency_ms: z.number(),
    response_raw: z.string().describe('The body of its answer, read as UTF-8.'),
    response_base64: z
      .string()
      .optional()
      .describe('The exact bytes of that body. It is there whenever they are not UTF-8.'),
  }),
  errors: { ...noSuchFunction, 502: 'The function could not be started, broke off or timed out.' },
  refusalStatuses: { NOT_READY: 502, UNAVAILABLE: 502 },
  async handle(call) {
    const { services, caller, name, bytes, headers, share } = call;
    requireMayCall(caller, name);
    const request = {
      method: 'POST',
      headers: bytes.length > 0 ? asJson : [],
      bytes,
      parentHeaders: headers,
      seesCauses: seesCauses(caller),
    };
    const { answered, status, latencyMs, body } = await invoke(
      services.invoker,
      namedFunction(call),
      request,
      roomForInvocation(share),
    );
    const text = await body('utf8');
    if (!answered) throw refusal('UNAVAILABLE', text);
    const base64 = text.includes('\uFFFD') ? await body('base64') : undefined;
    return { status, latency_ms: Math.round(latencyMs), response_raw: text, response_base64: base64 };
  },
});
