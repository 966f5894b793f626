import type { FiguresFragment } from '../generated/operations.ts';
import { Chart, type Series } from './chart.tsx';
import { formatCount, formatDuration } from './format.ts';

const calls: Series[] = [
  { label: 'Calls', tone: 'busy', of: (tally) => tally.calls },
  { label: 'Errors', tone: 'bad', of: (tally) => tally.errors },
];

const latency: Series[] = [
  { label: 'p50', tone: 'busy', of: (tally) => tally.p50Ms },
  { label: 'p95', tone: 'good', of: (tally) => tally.p95Ms },
  { label: 'p99', tone: 'warning', of: (tally) => tally.p99Ms },
];

export function CallsChart({ figures }: { figures: FiguresFragment }) {
  return <Chart title="Traffic" shape="bars" figures={figures} series={calls} format={formatCount} />;
}

export function LatencyChart({ figures }: { figures: FiguresFragment }) {
  return <Chart title="Latency" shape="lines" figures={figures} series={latency} format={formatDuration} />;
}
