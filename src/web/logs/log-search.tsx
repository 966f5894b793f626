import { useMemo } from 'react';
import { RangePicker, useTimeRange } from '../activity/range-picker.tsx';
import { boundsOf, presets } from '../activity/time-range.ts';
import { useStable } from '../data/use-stable.ts';
import type { FunctionSelector } from '../function/function-props.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/layout.tsx';
import { Name } from '../ui/name.tsx';
import { useSearchParameter } from '../ui/navigation.tsx';
import { Badge } from '../ui/status.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { LogView } from './log-view.tsx';

/** A function's whole log, with the filters in the address. */
export function LogSearch({ selector }: { selector: FunctionSelector }) {
  const [typed, setSearch] = useSearchParameter('search');
  const [request, setRequest] = useSearchParameter('request');
  const search = useDebounced(typed) || undefined;
  const { range } = useStable({ range: useTimeRange() });
  // A preset's start stays where it was when it was chosen, or lines would go from under the reader.
  const { from, to } = useMemo((): { from?: string; to?: string } => {
    if (typeof range === 'string')
      return { from: new Date(Date.now() - presets[range].lengthMs).toISOString() };
    return range ? boundsOf(range, Date.now()) : {};
  }, [range]);

  // A link to a call has no search, and must not start with the last one.
  const query = {
    ...selector,
    search: typed ? search : undefined,
    requestId: request || undefined,
    since: from,
    until: to,
  };
  return (
    <div className="stack log-page">
      <div className="row log-filters">
        <search className="field">
          <input
            type="search"
            aria-label="Search the log"
            placeholder="Search the log"
            maxLength={1000}
            value={typed}
            onChange={({ target }) => setSearch(target.value)}
          />
        </search>
        {request && (
          <Badge tone="busy">
            Call <Name>{request}</Name>
            <Button
              variant="quiet"
              icon="close"
              aria-label="Show the lines of all calls"
              onClick={() => setRequest('')}
            />
          </Badge>
        )}
        <RangePicker />
      </div>
      <Card title="Logs">
        <LogView
          key={JSON.stringify(query)}
          query={query}
          empty={whyEmpty(Boolean(query.search || range), request)}
        />
      </Card>
    </div>
  );
}

function whyEmpty(filtered: boolean, request: string): string {
  if (filtered) return 'No line matches. Try other words or a longer time range.';
  if (!request) return 'Nothing yet. What the function prints appears here as it runs.';
  return 'No line has this call’s id. The call printed nothing, its lines are no longer kept, or its runtime does not mark them. Look in the lines of all calls.';
}
