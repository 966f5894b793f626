import type { WebhookDeliveryStatus } from '../generated/operations.ts';
import { Badge, type Tone } from '../ui/status.tsx';

export const statusNames: Record<WebhookDeliveryStatus, string> = {
  QUEUED: 'Waiting',
  RUNNING: 'Sending',
  SUCCEEDED: 'Delivered',
  DEAD: 'Dead',
};

const tones: Record<WebhookDeliveryStatus, Tone> = {
  QUEUED: 'neutral',
  RUNNING: 'busy',
  SUCCEEDED: 'good',
  DEAD: 'bad',
};

export function DeliveryBadge({ status }: { status: WebhookDeliveryStatus }) {
  return <Badge tone={tones[status]}>{statusNames[status]}</Badge>;
}

export function EnabledBadge({ enabled }: { enabled: boolean }) {
  return <Badge tone={enabled ? 'good' : 'warning'}>{enabled ? 'Enabled' : 'Disabled'}</Badge>;
}
