// A webhook as it is stored, and what it may be given.
import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { type EventType, eventTypes } from '../client/webhook-events.ts';
import { quote } from '../lib/refusal.ts';

export const webhookShape = z.object({
  /** A successor of its name has another, and so none of its deliveries. */
  id: z.string(),
  name: z.string(),
  url: z.string().refine((url) => urlProblem(url) === undefined),
  /** Missing for all, those of later versions included. */
  types: z.array(z.string()).optional(),
  /** Why it is disabled, if it is. */
  disabled: z.string().optional(),
  secret: z.string(),
  /** Those that a rotation has replaced, each of which signs too until its time. */
  formerSecrets: z.array(z.object({ secret: z.string(), until: z.number() })),
  createdAt: z.number(),
});
export type Webhook = z.infer<typeof webhookShape>;

export const maxWebhooks = 20;
const maxUrlLength = 2000;

export const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

export const formerSecretsAt = ({ formerSecrets }: Webhook, now: number): Webhook['formerSecrets'] =>
  formerSecrets.filter(({ until }) => until > now);

export const wants = ({ types }: Webhook, type: EventType): boolean => types?.includes(type) ?? true;

/** It never repeats the URL, which may hold a credential. */
export function urlProblem(text: string): string | undefined {
  if (text.length > maxUrlLength)
    return `The URL has ${text.length} characters; the most is ${maxUrlLength}.`;
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text))
    return 'The URL must be a whole http or https address with no spaces, such as https://example.com/hooks.';
  return undefined;
}

export function typesProblem(
  types: readonly string[],
  known: readonly string[] = eventTypes,
): string | undefined {
  const unknown = types.find((type) => !known.includes(type));
  if (unknown !== undefined)
    return `There is no event type ${quote(unknown)}. The types are ${known.join(', ')}.`;
  return types.length === 0 ? 'The list of types is empty, so nothing would be sent.' : undefined;
}

/** A user and password are never shown. A path or query may be a credential too, so `originOnly` hides those. */
export function shownUrl({ url }: Webhook, { originOnly }: { originOnly: boolean }): string {
  const { protocol, username, password, host, pathname, search } = new URL(url);
  const rest = pathname + search;
  return `${protocol}//${username || password ? '***@' : ''}${host}${originOnly && rest !== '/' ? '/***' : rest}`;
}
