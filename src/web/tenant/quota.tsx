import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import { type TenantQuotaQuery, UpdateTenantQuotaDocument } from '../generated/operations.ts';
import { DialogButton, FormDialog } from '../ui/dialog.tsx';
import { type FormValues, TextField } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { fractionUsed } from './quantity.ts';

interface QuotaProps {
  namespace: string;
  quota: NonNullable<TenantQuotaQuery['namespace']>['quota'];
  onChange(): Promise<void>;
}

const labels: Record<string, string> = {
  'count/configmaps': 'Config maps',
  'count/environments.fission.io': 'Environments',
  'count/functions.fission.io': 'Functions',
  'count/httptriggers.fission.io': 'Routes',
  'count/packages.fission.io': 'Packages',
  'count/secrets': 'Secrets',
  'count/timetriggers.fission.io': 'Schedules',
  'limits.cpu': 'CPU limits',
  'limits.memory': 'Memory limits',
  pods: 'Instances',
  'requests.cpu': 'CPU requests',
  'requests.memory': 'Memory requests',
};
const labelOf = (resource: string): string => labels[resource] ?? resource;
const listOf = (limits: QuotaProps['quota']): string =>
  limits.map(({ resource, limit }) => `${labelOf(resource)} (${limit})`).join(', ');
const nearlyFull = 0.8;

export function Quota(props: QuotaProps) {
  const { quota } = props;
  const editable = useViewer().mayAdminister && quota.length > 0;
  const uncounted = quota.filter(({ used, enforced }) => enforced && used == null);
  const unenforced = quota.filter(({ enforced }) => !enforced);
  return (
    <Card
      title="Quota"
      actions={
        editable && (
          <DialogButton dialog={(close) => <QuotaDialog {...props} onClose={close} />}>
            Edit limits
          </DialogButton>
        )
      }
    >
      {quota.length === 0 ? (
        <p className="padded muted">This tenant has no quota.</p>
      ) : (
        <ul className="quota">
          {quota.map(
            ({ resource, used, limit }) =>
              used != null && <QuotaBar key={resource} label={labelOf(resource)} used={used} limit={limit} />,
          )}
        </ul>
      )}
      {uncounted.length + unenforced.length > 0 && (
        <footer className="muted">
          {uncounted.length > 0 && `Use is not counted for: ${listOf(uncounted)}. `}
          {unenforced.length > 0 && `This server does not enforce: ${listOf(unenforced)}.`}
        </footer>
      )}
    </Card>
  );
}

function QuotaBar({ label, used, limit }: { label: string; used: string; limit: string }) {
  const fraction = fractionUsed(used, limit);
  const tone = fraction >= 1 ? 'bad' : fraction >= nearlyFull ? 'warning' : 'busy';
  return (
    <li>
      <span>{label}</span>
      <span className="muted">
        {used} of {limit}
      </span>
      <span className={`bar tone-${tone}`}>
        <span style={{ width: `${fraction * 100}%` }} />
      </span>
    </li>
  );
}

function QuotaDialog({ namespace, quota, onChange, onClose }: QuotaProps & { onClose(): void }) {
  async function save(values: FormValues): Promise<void> {
    const changed = quota
      .filter(({ resource, limit }) => values.text(resource).trim() !== limit)
      .map(({ resource }) => ({ resource, limit: values.text(resource).trim() || null }));
    if (changed.length > 0) await mutate(UpdateTenantQuotaDocument, { name: namespace, quota: changed });
    await onChange();
    onClose();
  }
  return (
    <FormDialog title="Edit limits" submit="Save" onSubmit={save} onClose={onClose}>
      <p className="muted">An empty field goes back to the server's default. Nothing is deleted to fit.</p>
      <div className="field-grid">
        {quota.map(({ resource, limit }) => (
          <TextField key={resource} label={labelOf(resource)} name={resource} defaultValue={limit} />
        ))}
      </div>
    </FormDialog>
  );
}
