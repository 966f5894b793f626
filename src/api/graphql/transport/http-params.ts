// Reads an HTTP request's operation in place of Yoga's parsers, which hold and parse any body whole, and
// take any bytes for UTF-8.
import type { IncomingMessage } from 'node:http';
import { GraphQLError } from 'graphql';
import type { GraphQLParams, Plugin } from 'graphql-yoga';
import { asRefusal } from '../../../cluster/refusals.ts';
import { JsonReader } from '../../../lib/json-reader.ts';
import { refusal } from '../../../lib/refusal.ts';
import { AuthError } from '../../auth/auth-error.ts';
import { bodyText, valueLimit } from '../../request-body.ts';
import { withUtf8Escapes } from '../../request-text.ts';
import type { ApiDeps } from '../../services.ts';
import type { Share } from '../../sharing/share.ts';
import { authFailure } from '../context.ts';
import type { Admission } from './over-http.ts';

/** A form can only be decoded in one go. */
const maxFormBytes = 256 * 1024;

export function useBoundedParams({ limits, allowances }: ApiDeps): Plugin<object, Admission> {
  async function json(pieces: AsyncIterable<string> | string[], { pacer }: Share): Promise<unknown> {
    const reader = new JsonReader(pacer, valueLimit(limits));
    await reader.read(pieces);
    return reader.value;
  }

  async function ofForm(form: string, share: Share): Promise<object> {
    const fields = new URLSearchParams(form);
    const text = (name: string): string | undefined => fields.get(name) || undefined;
    return {
      query: text('query'),
      operationName: text('operationName'),
      variables: await json([text('variables') ?? ''], share),
      extensions: await json([text('extensions') ?? ''], share),
    };
  }

  async function paramsOf(request: IncomingMessage, { authentication, share }: Admission): Promise<unknown> {
    const { method, url = '', headers } = request;
    if (method === 'GET')
      return ofForm(withUtf8Escapes(new URL(url, 'http://localhost').search, 'The URL'), share);
    const type = headers['content-type'] ?? '';
    const limit = allowances.bodyLimitOf(authentication);
    if (/^application\/(graphql\+)?json/.test(type)) return json(bodyText(request, share, limit), share);
    if (type.startsWith('application/graphql'))
      return { query: await whole(bodyText(request, share, limit)) };
    const tooLarge = (): Error =>
      new AuthError('TOO_LARGE', `A form is over the limit of ${maxFormBytes} bytes. Send JSON.`);
    const formLimit = limit.maxBytes > maxFormBytes ? { ...limit, maxBytes: maxFormBytes, tooLarge } : limit;
    return ofForm(withUtf8Escapes(await whole(bodyText(request, share, formLimit)), 'The body', type), share);
  }

  return {
    onRequestParse({ requestParser, setRequestParser, serverContext }) {
      const { authentication, req } = serverContext;
      // A stranger is turned away before the body is read, let alone parsed.
      if (authentication instanceof AuthError) throw authFailure(authentication);
      if (!requestParser || !req) return;
      setRequestParser(async () => {
        const params = await paramsOf(req, serverContext).catch(rethrowForClient);
        if (Array.isArray(params)) throw batchRefusal();
        await serverContext.share.turn();
        // Yoga checks the shape of what it is given.
        return params as GraphQLParams;
      });
    },
  };
}

/** Each limit is on one operation, and a batch would multiply it. */
function batchRefusal(): GraphQLError {
  const message =
    'Batching is not supported. Send each operation in a request of its own, or over one WebSocket.';
  return new GraphQLError(message, { extensions: { code: 'BAD_REQUEST', http: { status: 400 } } });
}

async function whole(pieces: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const piece of pieces) text += piece;
  return text;
}

function rethrowForClient(error: unknown): never {
  if (error instanceof AuthError) throw authFailure(error);
  const refused =
    error instanceof SyntaxError
      ? refusal('INVALID', `The request has invalid JSON: ${error.message}.`)
      : asRefusal(error);
  if (!refused) throw error;
  const { code, message } = refused;
  if (code === 'RATE_LIMITED' || code === 'UNAVAILABLE') throw authFailure(new AuthError(code, message));
  const extensions =
    code === 'TOO_LARGE'
      ? { code, http: { status: 400, spec: true } }
      : { code: 'BAD_REQUEST', http: { status: 400 } };
  throw new GraphQLError(message, { extensions });
}
