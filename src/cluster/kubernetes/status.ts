import { ClusterError, type ClusterErrorReason } from '../index.ts';
import { fissionApi, type Kind } from '../kinds.ts';

/** What the API server sends in place of an object when it refuses. */
export interface Status {
  code?: number;
  reason?: string;
  message?: string;
  details?: { name?: string; kind?: string; causes?: Array<{ reason?: string }> };
}

/**
 * Quota admission books each write on the namespace's quotas, and gives up if others keep changing one. The
 * write is then not made, and its own object is in no conflict. OpenShift has `clusterresourcequotas` too.
 */
export function lostRaceForQuota({ code, reason, details }: Status, path: string): boolean {
  if (code !== 409 || reason !== 'Conflict' || !details?.kind?.endsWith('resourcequotas')) return false;
  return !`${path}/`.includes(`/${details.kind}/${details.name}/`);
}

export function errorFromStatus(kind: Kind, status: Status, retryAfterMs?: number): ClusterError {
  // A 404 that names no object is about the resource itself.
  if (status.code === 404 && !status.details?.name) {
    const advice =
      kind.apiVersion === fissionApi ? ' Install the CRDs with: kubectl apply -f deploy/crds' : '';
    return new ClusterError('NotServed', `The cluster does not serve ${kind.resource}.${advice}`);
  }
  const reason = reasonOf(status);
  const message = status.message || 'no reason given';
  const explained = reason === 'Unavailable' ? `The API server answered ${status.code}: ${message}` : message;
  return new ClusterError(reason, explained, retryAfterMs);
}

function reasonOf({ code, reason, message = '', details }: Status): ClusterErrorReason {
  const causedBy = (cause: string): boolean =>
    details?.causes?.some((entry) => entry.reason === cause) ?? false;
  if (causedBy('NamespaceTerminating')) return 'Terminating';
  if (code === 410 || causedBy('ResourceVersionTooLarge')) return 'Expired';
  if (code === 404) return 'NotFound';
  if (code === 409) return reason === 'AlreadyExists' ? 'AlreadyExists' : 'Conflict';
  // A patch that names a UID is checked as an attempt to change it.
  if (code === 422 && message.includes('metadata.uid')) return 'Conflict';
  if (code === 400 || code === 413 || code === 422) return 'Invalid';
  if (code !== 403) return 'Unavailable';
  // Quota refusals differ from other 403s in their text alone.
  if (message.includes('exceeded quota')) return 'QuotaExceeded';
  return message.includes('status unknown for quota') ? 'QuotaPending' : 'Forbidden';
}
