import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import {
  InheritedTermsDocument,
  LimitUseDocument,
  type LimitUseQuery,
  TenantTermsDocument,
  type TenantTermsQuery,
} from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { formatCount } from '../ui/format.ts';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/notice.tsx';
import { LimitsDialog } from './limits-dialog.tsx';
import { fractionUsed } from './quantity.ts';
import { quotaNames, type TermName, termLabel, termValues } from './terms.ts';

type TenantTerms = NonNullable<TenantTermsQuery['namespace']>;

interface Gauge {
  readonly name: string;
  readonly limit: string;
  readonly used: string | null;
  readonly enforced: boolean;
}

const nearlyFull = 0.8;

/** The page's tenant's quota and limits, with how much of each is in use. */
export function Quota({ refreshOn }: { refreshOn: unknown }) {
  const { name } = useTenant();
  const terms = useQuery(TenantTermsDocument, { name }, { refreshOn });
  return <Loaded from={terms}>{({ namespace }) => namespace && <QuotaCard terms={namespace} />}</Loaded>;
}

function QuotaCard({ terms }: { terms: TenantTerms }) {
  const { admin, mayAdminister } = useViewer();
  const { name: tenant, plan, exists } = useTenant();
  const use = useQuery(LimitUseDocument, { name: tenant });
  const planned = useQuery(
    InheritedTermsDocument,
    { plan: plan ?? '' },
    { enabled: admin && plan !== null },
  ).data;
  const [own, ofPlan] = [termValues(terms.overrides), termValues(planned?.plan)];
  const gauges = gaugesOf(terms, use.error ? undefined : use.data);
  // Only admins can read overrides and plans. A default, as most are, goes without saying.
  const sourceOf = (name: TermName): string | false =>
    own[name] ? 'Set for this tenant' : ofPlan[name] ? `From the plan ${plan}` : false;

  const applied = gauges.map(({ name, limit }) => [name, limit] as const);
  const inherited = { ...ofPlan, ...Object.fromEntries(applied.filter(([name]) => !own[name as TermName])) };
  const unenforced = gauges.filter(({ enforced }) => !enforced);
  return (
    <Card
      title="Quota and limits"
      actions={
        mayAdminister &&
        exists && (
          <DialogButton dialog={(close) => <LimitsDialog {...{ own, inherited }} onClose={close} />}>
            Edit limits
          </DialogButton>
        )
      }
    >
      <ul className="quota">
        {gauges.map(
          (gauge) =>
            gauge.enforced && (
              <GaugeItem key={gauge.name} {...gauge} source={sourceOf(gauge.name as TermName)} />
            ),
        )}
      </ul>
      {terms.quota.length === 0 && <footer className="muted">This tenant has no quota.</footer>}
      {use.error && (
        <footer className="muted">The use of its limits cannot be read. {use.error.message}</footer>
      )}
      {unenforced.length > 0 && (
        <footer className="muted">
          This server does not enforce:{' '}
          {unenforced.map(({ name, limit }) => `${termLabel(name)} (${limit})`).join(', ')}.
        </footer>
      )}
    </Card>
  );
}

function gaugesOf({ quota, limitUsage }: TenantTerms, use: LimitUseQuery | undefined): Gauge[] {
  const usedOf = (name: string) =>
    use?.namespace?.limitUsage.find(({ limit }) => limit === name)?.used ?? null;
  const limits = limitUsage.flatMap(({ limit: name, most }) => {
    const used = usedOf(name);
    return most === null
      ? []
      : { name, limit: String(most), used: used === null ? null : String(Math.round(used)), enforced: true };
  });
  const order: readonly string[] = quotaNames;
  const all = [...quota.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name)), ...limits];
  // Those without a bar go last.
  return all.toSorted((a, b) => Number(a.used === null) - Number(b.used === null));
}

const readable = (amount: string): string => (/^\d+$/.test(amount) ? formatCount(Number(amount)) : amount);

function GaugeItem({ name, used, limit, source }: Gauge & { source: string | false }) {
  const fraction = used === null ? 0 : fractionUsed(used, limit);
  const tone = fraction >= 1 ? 'bad' : fraction >= nearlyFull ? 'warning' : 'busy';
  return (
    <li>
      <span>{termLabel(name)}</span>
      <span className="muted">
        {used === null ? 'At most' : `${readable(used)} of`} {readable(limit)}
      </span>
      {used !== null && (
        <span className={`bar tone-${tone}`}>
          <span style={{ width: `${fraction * 100}%` }} />
        </span>
      )}
      {source && <small>{source}</small>}
    </li>
  );
}
