import { expect } from 'vitest';
import * as op from '../generated/operations.ts';
import type { Api } from './api.ts';
import { asking } from './asking.ts';

/** Logs its attempt, and answers its body, with the status and as many times as its query says. It waits for any gate first. */
export const echoCode = `module.exports = async ({ request: { query, rawBody = Buffer.alloc(0), headers } }) => {
  console.log('attempt ' + headers['x-fission-invocation-attempt']);
  if (query.gate) await ${asking('query.gate')};
  const body = Buffer.concat(Array(Number(query.times ?? 1)).fill(rawBody));
  return { status: Number(query.status ?? 200), body, headers: { 'x-note': 'noted' } };
};`;

export const tomorrow = (): string => new Date(Date.now() + 86_400_000).toISOString();

export async function jobIn(api: Api, { id }: { id: string }, status: op.JobStatus) {
  const read = () => api.send(op.JobDocument, { id });
  await expect.poll(async () => (await read()).status).toBe(status);
  return read();
}
