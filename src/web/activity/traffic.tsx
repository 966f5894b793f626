import { useQuery } from '../data/use-query.ts';
import { TenantFiguresDocument } from '../generated/operations.ts';
import { CallsChart } from '../ui/figure-charts.tsx';
import { FromHistory } from '../ui/from-history.tsx';

export function Traffic({ namespace }: { namespace: string }) {
  const traffic = useQuery(TenantFiguresDocument, { name: namespace });
  return (
    <FromHistory title="Traffic" from={traffic}>
      {({ namespace: tenant }) => tenant && <CallsChart figures={tenant.figures} />}
    </FromHistory>
  );
}
