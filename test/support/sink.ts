import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { asking } from './asking.ts';

export interface Report {
  method: string;
  url: string;
  timer: string;
  slot: string;
}

/** A server that functions tell of their calls, and that outlasts the server under test. */
export async function startSink() {
  const host = process.env.NODE_IP ?? '127.0.0.1';
  const reports: Report[] = [];
  const server = createServer(async (request, response) => {
    reports.push((await json(request)) as Report);
    response.end();
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://${host}:${server.address().port}/`, reports };
}

/** Node.js code that tells a sink of each call, and then does `more`. */
export function reportingTo(url: string, more = ''): string {
  return `module.exports = async ({ request: { method, url, headers } }) => {
    const report = { method, url, timer: headers['x-fission-timer-name'], slot: headers['x-tenantry-slot'] };
    await ${asking(`'${url}'`, 'JSON.stringify(report)')};
    ${more}
    return { status: 202, body: '' };
  };`;
}
