import { Webhook } from 'standardwebhooks';

export interface SignedMessage {
  /** The same in every attempt to send it, so that its receiver can tell a repeat. */
  readonly id: string;
  readonly sentAt: number;
  readonly body: string;
}

/** The headers of Standard Webhooks, with a signature for each secret. A receiver needs only one of them. */
export function signedHeaders(
  { id, sentAt, body }: SignedMessage,
  secrets: readonly string[],
): Record<string, string> {
  return {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(sentAt / 1000)),
    'webhook-signature': secrets
      .map((secret) => new Webhook(secret).sign(id, new Date(sentAt), body))
      .join(' '),
  };
}
