import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { SubmitButton } from '../forms/submit-button.tsx';
import {
  type PartFragment,
  ResyncTenantDocument,
  type TenantDetailFragment,
} from '../generated/operations.ts';
import { formatDuration, sentenceCase } from '../ui/format.ts';
import { StateIcon } from '../ui/status.tsx';
import { useNow } from '../ui/time.tsx';

export function PartsProgress({ tenant }: { tenant: TenantDetailFragment }) {
  return (
    <ul className="parts">
      {tenant.parts.map((part) => (
        <li key={part.name}>
          <StateIcon state={part.state} />
          <span>{part.name}</span>
          <span className="muted">
            {part.state === 'ACTIVE' ? timeTaken(part) : sentenceCase(part.state)}
          </span>
          {part.message && <small className="part-message">{part.message}</small>}
          {part.lastError && <Failure tenantName={tenant.name} part={part} />}
        </li>
      ))}
    </ul>
  );
}

const timeTaken = ({ durationMs }: PartFragment): string =>
  durationMs === 0 ? '< 1 ms' : formatDuration(durationMs);

function Failure({ tenantName, part }: { tenantName: string; part: PartFragment }) {
  const { mayManage } = useViewer();
  const now = useNow();
  const seconds = part.nextRetryAt ? Math.ceil((Date.parse(part.nextRetryAt) - now) / 1000) : 0;
  return (
    <div className="part-failure tone-bad">
      <p>{part.lastError}</p>
      <div className="row">
        <span>
          Attempt {part.attempts} · {seconds > 0 ? `next in ${seconds} s` : 'retrying'}
        </span>
        {mayManage && (
          <SubmitButton
            title={`Resync ${tenantName}`}
            action={() => mutate(ResyncTenantDocument, { name: tenantName })}
          >
            Retry now
          </SubmitButton>
        )}
      </div>
    </div>
  );
}
