import type { TenantStandingFragment } from '../generated/operations.ts';
import { formatMoment } from '../ui/format.ts';

/** Also while its parts are still being removed. */
export const isRetired = ({ phase }: TenantStandingFragment): boolean =>
  phase === 'DEREGISTERING' || phase === 'REMOVED';

/** For a retired tenant that is not purged. */
export const howLongKept = ({ purgeAt }: TenantStandingFragment): string =>
  purgeAt ? `until it is purged on ${formatMoment(purgeAt)}` : 'until an admin purges it';
