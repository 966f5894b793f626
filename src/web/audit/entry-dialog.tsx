import type { LoggedChangeFragment } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Facts } from '../ui/facts.tsx';
import { formatCountOf, formatMoment } from '../ui/format.ts';
import { Badge } from '../ui/status.tsx';
import { actionInWords, outcomeNames } from './words.ts';

export function OutcomeBadge({ outcome }: { outcome: string }) {
  const tone = outcome === 'OK' ? 'good' : outcome === 'UNKNOWN' ? 'warning' : 'bad';
  return <Badge tone={tone}>{outcomeNames[outcome] ?? outcome}</Badge>;
}

export function EntryDialog({ entry, onClose }: { entry: LoggedChangeFragment; onClose(): void }) {
  const { at, action, tenant, tenantUid, target, caller, issuer, tokenId, outcome, omitted, changes } = entry;
  const asked = changes.map(({ field, value }) => `${field}: ${value ?? '(not recorded)'}`);
  return (
    <Dialog title={actionInWords(action)} onClose={onClose}>
      <div className="form wide-dialog">
        <Facts
          of={{
            Outcome: (
              <>
                <OutcomeBadge outcome={outcome} />{' '}
                {outcome === 'UNKNOWN' &&
                  'It is under way, or the server was killed. The change may or may not have been made.'}
              </>
            ),
            When: formatMoment(at),
            By: caller,
            Issuer: issuer,
            Token: tokenId && <code>tnt_{tokenId}…</code>,
            Tenant: tenant,
            "Tenant's UID": tenantUid && <code>{tenantUid}</code>,
            About: target,
            'Asked to set': asked.length > 0 && <pre>{asked.join('\n')}</pre>,
            Afterwards: omitted > 0 && `${formatCountOf(omitted, 'more refused attempt')}, only counted`,
          }}
        />
        <footer>
          <Button onClick={onClose}>Close</Button>
        </footer>
      </div>
    </Dialog>
  );
}
