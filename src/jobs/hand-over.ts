// What a function is sent when another's job has succeeded or died.
import { isUtf8 } from 'node:buffer';
import { addRouting, type Headers } from '../calls/headers.ts';
import type { Job, JobAnswer, JobRequest } from '../history/queue/job.ts';
import { withoutCredentials } from './credentials.ts';
import { maxBodyBytes } from './policy.ts';

const bodyFields = (body: Buffer): object =>
  isUtf8(body) ? { body: body.toString() } : { bodyBase64: body.toString('base64') };

export function handOverRequest(job: Job, request: JobRequest, answer: JobAnswer | undefined): JobRequest {
  const { id, functionName, status, reason, key: idempotencyKey, attempts } = job;
  const { method, path, headers: sent } = request;
  const reportWith = (body: object): Buffer =>
    Buffer.from(
      JSON.stringify({
        job: { id, functionName, status, reason, idempotencyKey, attempts: attempts.at(-1)?.number ?? 0 },
        request: { method, path, headers: sent, ...body },
        answer: answer && {
          status: answer.status,
          headers: answer.headers,
          ...bodyFields(answer.body),
          truncated: answer.size > answer.body.length,
        },
      }),
    );
  const whole = reportWith(bodyFields(request.body));
  const headers: Headers = { 'content-type': 'application/json', traceparent: sent.traceparent };
  addRouting(headers, '/', []);
  return {
    method: 'POST',
    path: '/',
    headers: withoutCredentials(headers).headers,
    // Each report of a chain holds the one before it, so they would grow without end.
    body: whole.length <= maxBodyBytes ? whole : reportWith({ bodyOmitted: true }),
  };
}
