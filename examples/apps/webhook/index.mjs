// Takes webhooks whose `X-Signature` is `sha256=` and the HMAC of the body, as many services send them.
// Give it the shared secret with `tenantry fn deploy . --env WEBHOOK_SECRET=...`.
import { createHmac, timingSafeEqual } from 'node:crypto';

function isSigned(body, signature, secret) {
  const expected = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected);
}

export default {
  async fetch(request) {
    const secret = process.env.WEBHOOK_SECRET;
    if (!secret) return new Response('WEBHOOK_SECRET is not set.', { status: 503 });
    if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } });

    // The signature is of the bytes as they were sent. JSON that is parsed and written again has others.
    const body = Buffer.from(await request.arrayBuffer());
    if (!isSigned(body, request.headers.get('x-signature') ?? '', secret))
      return new Response('The signature is wrong.', { status: 401 });

    const { pathname: source } = new URL(request.url);
    console.log(`Took ${body.length} bytes at ${source}.`);
    return Response.json({ source, bytes: body.length }, { status: 202 });
  },
};
