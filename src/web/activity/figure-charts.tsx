import type { FiguresFragment } from '../generated/operations.ts';
import { formatCount, formatDuration } from '../ui/format.ts';
import { Empty } from '../ui/notice.tsx';
import { Chart, type Series } from './chart.tsx';

const calls: Series[] = [
  { label: 'Calls', tone: 'busy', of: (tally) => tally.calls },
  { label: 'Errors', tone: 'bad', of: (tally) => tally.errors },
];

const latency: Series[] = [
  { label: 'p50', tone: 'busy', of: (tally) => tally.p50Ms },
  { label: 'p95', tone: 'good', of: (tally) => tally.p95Ms },
  { label: 'p99', tone: 'warning', of: (tally) => tally.p99Ms },
];

interface FigureProps {
  figures: FiguresFragment;
  /** What they are the answer to. Absent while they are still those of another range. */
  asked?: { from: string; to?: string };
}

export function CallsChart({ figures, asked }: FigureProps) {
  if (figures.steps.length === 0) return <NoFigures />;
  const note = asked && differenceFrom(asked, figures);
  return (
    <>
      <Chart title="Traffic" shape="bars" figures={figures} series={calls} format={formatCount} />
      {note && <footer className="muted">{note}</footer>}
    </>
  );
}

export function LatencyChart({ figures }: FigureProps) {
  if (figures.steps.length === 0) return <NoFigures />;
  return <Chart title="Latency" shape="lines" figures={figures} series={latency} format={formatDuration} />;
}

function differenceFrom(asked: { from: string; to?: string }, { total, to }: FiguresFragment) {
  const lateMs = Date.parse(total.from) - Date.parse(asked.from);
  if (lateMs > 0) return 'Earlier figures are no longer kept, so the totals cover only the time shown.';
  const widenedMs = Math.max(-lateMs, Date.parse(to) - Date.parse(asked.to ?? to));
  if (widenedMs >= 60_000)
    return 'Figures of this age are kept by the hour, so the range is widened to whole hours.';
  return undefined;
}

function NoFigures() {
  return (
    <Empty icon="clock" title="No figures for this time">
      It is yet to come, or its figures are no longer kept. Choose another range.
    </Empty>
  );
}
