/** The style `lambda`: API Gateway's event, context and answer, in version 2.0 of their format. */
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import querystring from 'node:querystring';
import { BodyLimit, readBody } from '../body.ts';
import { callerOf, decodePathVariables, headerOf, pathVariableIn } from '../caller.ts';
import {
  INVALID_ANSWER,
  type LambdaResult,
  sendCommonAnswer,
  sendFailure,
  sendJson,
  sendLambdaResult,
} from '../reply.ts';
import type { Handler, Service } from '../service.ts';

const TEXT_TYPE = /^\s*text\/|^[^;]*[/+](json|xml|javascript|graphql|yaml)\s*(;|$)/i;
const OLDER_CALLBACK = /\b(context|ctx)\.(succeed|fail|done)\s*\(/;
/** Lambda's own longest timeout, for a call that comes with no deadline. */
const LONGEST_CALL_MS = 900_000;

export function lambdaService(handler: Handler): Service {
  const limit = new BodyLimit();
  const callsBack = handler.length >= 3 || OLDER_CALLBACK.test(String(handler));
  return {
    call: (request, response, scope) =>
      readBody(request, response, limit, (body) => {
        let answered = false;
        function finish(error: unknown, value?: unknown): void {
          if (error != null) sendFailure(response, error);
          else if (!answered) answer(response, value);
          answered = true;
        }
        const fail = (error: unknown) => finish(error ?? 'It failed without an error.');
        const succeed = (value: unknown) => finish(null, value);
        const context = { ...contextOf(request), succeed, fail, done: finish };
        scope.settle(
          () => {
            const returned = handler(eventOf(request, body, context.awsRequestId), context, finish);
            // As on Lambda, only a promise competes with the callback.
            return !callsBack || returned instanceof Promise ? returned : undefined;
          },
          (value) => (value !== undefined || !callsBack) && succeed(value),
          fail,
        );
      }),
  };
}

/** Without a `statusCode`, API Gateway takes the value for the body of a 200 in JSON, and a string as it is. */
function answer(response: ServerResponse, value: unknown): void {
  try {
    if (sendCommonAnswer(response, value)) return;
    if ((value as LambdaResult | undefined)?.statusCode != null)
      sendLambdaResult(response, value as LambdaResult);
    else sendJson(response, typeof value === 'string' ? value : JSON.stringify(value ?? null));
  } catch (error) {
    sendFailure(response, error, INVALID_ANSWER);
  }
}

function eventOf(request: IncomingMessage, body: Buffer, requestId: string) {
  const [rawPath = '/', rawQueryString = ''] = request.url?.split(/\?(.*)/s) ?? [];
  const { host, address } = callerOf(request);
  const { cookie: cookieHeaders, ...headers } = request.headersDistinct;
  const cookies = cookieHeaders?.flatMap((header) => header.split(/\s*;\s*/)).filter(Boolean);
  decodePathVariables(request);
  // From the raw names, which have the case that the route gives them.
  const pathParameters = request.rawHeaders.flatMap((name, index): [string, string][] => {
    const variable = index % 2 === 0 && pathVariableIn(name.toLowerCase());
    return variable ? [[name.slice(-variable.length), headerOf(request, name.toLowerCase()) ?? '']] : [];
  });
  const isText =
    TEXT_TYPE.test(request.headers['content-type'] ?? '') && !headers['content-encoding'] && isUtf8(body);
  const now = new Date();
  const [, day, month, year, time] = now.toUTCString().split(' ');
  return {
    version: '2.0',
    routeKey: '$default',
    rawPath,
    rawQueryString,
    ...(cookies?.length && { cookies }),
    headers: joined(Object.entries(headers).map(([name, values]) => [name, String(values)])),
    ...(rawQueryString && { queryStringParameters: joined(new URLSearchParams(rawQueryString)) }),
    ...(pathParameters.length > 0 && { pathParameters: joined(pathParameters) }),
    requestContext: {
      accountId: headerOf(request, 'x-fission-function-namespace') ?? '',
      apiId: headerOf(request, 'x-fission-function-name') ?? '',
      domainName: host,
      domainPrefix: host.split(/[.:]/)[0],
      http: {
        method: request.method,
        path: querystring.unescape(rawPath),
        protocol: `HTTP/${request.httpVersion}`,
        sourceIp: address,
        userAgent: request.headers['user-agent'] ?? '',
      },
      requestId,
      routeKey: '$default',
      stage: '$default',
      time: `${day}/${month}/${year}:${time} +0000`,
      timeEpoch: now.getTime(),
    },
    ...(body.length > 0 && { body: body.toString(isText ? 'utf8' : 'base64') }),
    isBase64Encoded: body.length > 0 && !isText,
  };
}

/** The values of a name that is repeated are joined with commas. */
function joined(pairs: Iterable<[string, string]>): Record<string, string> {
  const values = new Map<string, string>();
  for (const [name, value] of pairs)
    values.set(name, values.has(name) ? `${values.get(name)},${value}` : value);
  return Object.fromEntries(values);
}

function contextOf(request: IncomingMessage) {
  const deadline = Number(headerOf(request, 'x-fission-deadline')) || Date.now() + LONGEST_CALL_MS;
  const functionName = headerOf(request, 'x-fission-function-name') ?? '';
  const tenant = headerOf(request, 'x-fission-function-namespace') ?? '';
  return {
    awsRequestId: headerOf(request, 'x-request-id') ?? randomUUID(),
    functionName,
    functionVersion: '$LATEST',
    invokedFunctionArn: `arn:aws:lambda:local:${tenant}:function:${functionName}`,
    // The host is not told its limit, so this is Lambda's default unless a variable gives it.
    memoryLimitInMB: process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE ?? '128',
    logGroupName: `/aws/lambda/${functionName}`,
    logStreamName: functionName,
    callbackWaitsForEmptyEventLoop: false,
    getRemainingTimeInMillis: () => Math.max(0, deadline - Date.now()),
  };
}
