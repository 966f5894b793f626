import { type KeyboardEvent, type PointerEvent, useState } from 'react';
import type { ChartTallyFragment, FiguresFragment } from '../generated/operations.ts';
import type { Tone } from '../ui/status.tsx';
import { formatPeriod, type Period, ticksOf } from './time-range.ts';

export interface Series {
  readonly label: string;
  readonly tone: Tone;
  of(tally: ChartTallyFragment): number | null | undefined;
}

interface ChartProps {
  title: string;
  shape: 'bars' | 'lines';
  /** With at least one step. */
  figures: FiguresFragment;
  series: readonly Series[];
  format(value: number): string;
}

/** One error among ten thousand calls is still to be seen. */
const leastHeight = 0.015;

/** Figures step by step. The legend gives the whole range's, or those of the step that is pointed at. */
export function Chart({ title, shape, figures, series, format }: ChartProps) {
  const { steps, total, stepSeconds } = figures;
  // By its time, since the steps move along.
  const [pointedAt, setPointedAt] = useState<string>();
  const pointed = steps.findIndex(({ from }) => from === pointedAt);
  const step = steps[pointed];
  const last = steps.length - 1;
  const pointAt = (index: number): void => setPointedAt(steps[Math.min(Math.max(index, 0), last)]?.from);

  const [now, start, end, stepMs] = [
    Date.now(),
    Date.parse(total.from),
    Date.parse(figures.to),
    stepSeconds * 1000,
  ];
  const axis = { from: start, to: start + steps.length * stepMs };
  const { from, to } = step ? { from: Date.parse(step.from), to: Date.parse(step.from) + stepMs } : axis;
  const caption = formatPeriod({ from, to: Math.min(to, end, Math.max(now, from)) }, now);

  const top = roundUp(Math.max(...series.flatMap(({ of }) => steps.map((tally) => of(tally) ?? 0))));
  const heights = ({ of }: Series) =>
    steps.map(of).map((value) => (value == null ? undefined : value && Math.max(value / top, leastHeight)));
  const show = (value: number | null | undefined): string => (value == null ? '–' : format(value));
  const summary = series.map(({ label, of }) => `${label} ${show(of(step ?? total))}`).join(', ');

  const point = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    pointAt(Math.floor(((clientX - left) / width) * steps.length));
  };
  const move = (event: KeyboardEvent): void => {
    const [before, after] = step ? [pointed - 1, pointed + 1] : [last, last];
    const index = {
      ArrowLeft: before,
      ArrowDown: before,
      ArrowRight: after,
      ArrowUp: after,
      Home: 0,
      End: last,
    }[event.key];
    if (event.key === 'Escape') setPointedAt(undefined);
    if (index === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    pointAt(index);
  };

  return (
    <div className="chart">
      <div className="chart-head">
        <dl className="legend">
          {series.map(({ label, tone, of }) => (
            <div key={label}>
              <dt>
                <span className={`dot tone-${tone}`} />
                {label}
              </dt>
              <dd>{show(of(step ?? total))}</dd>
            </div>
          ))}
        </dl>
        <small>
          {caption}
          {!step && ` · steps of ${formatStep(stepSeconds)}`}
        </small>
      </div>
      <div className="chart-y" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <div
        className="chart-plot"
        role="slider"
        tabIndex={0}
        aria-label={`${title} over time`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={step ? pointed : last}
        aria-valuetext={`${caption}: ${summary}`}
        onPointerDown={point}
        onPointerMove={point}
        // A finger hides the chart, so its step stays on show until something else is touched.
        onPointerLeave={({ pointerType }) => pointerType === 'touch' || setPointedAt(undefined)}
        onPointerUp={({ currentTarget }) => currentTarget.focus({ preventScroll: true })}
        onPointerCancel={() => setPointedAt(undefined)}
        onBlur={() => setPointedAt(undefined)}
        onKeyDown={move}
      >
        <svg viewBox={`0 0 ${steps.length} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path className="chart-grid" d={[0, 0.5, 1].map((y) => `M0 ${y}H${steps.length}`).join('')} />
          {step && <rect className="chart-pointer" x={pointed} width={1} height={1} />}
          {series.map((one) => (
            <g key={one.label} className={`tone-${one.tone}`}>
              <path className={`chart-${shape}`} d={outlines[shape](heights(one))} />
              {shape === 'lines' && <path className="chart-points" d={outlines.points(heights(one))} />}
            </g>
          ))}
          {/* The last step may be under way or cut short, and would then look like a drop in traffic. */}
          {shape === 'bars' && Math.min(end, now) < axis.to && (
            <rect className="chart-unfinished" x={last} width={1} height={1} />
          )}
        </svg>
        {total.calls === 0 && <p>No calls in this time</p>}
      </div>
      <TimeAxis {...axis} />
    </div>
  );
}

function TimeAxis({ from, to }: Period) {
  return (
    <svg className="chart-x" aria-hidden="true">
      {ticksOf({ from, to }).map(({ at, label }) => {
        const percent = (100 * (at - from)) / (to - from);
        return (
          <g key={at}>
            <line x1={`${percent}%`} x2={`${percent}%`} y2={4} />
            <text x={`${percent}%`} y={17} textAnchor={percent > 97 ? 'end' : 'middle'}>
              {label}
            </text>
          </g>
        );
      })}
    </svg>
  );
}

const formatStep = (seconds: number): string =>
  seconds < 3600 ? `${seconds / 60} min` : `${seconds / 3600} h`;

/** From 0 to 1 for each step. A step without a value leaves a gap. */
type Heights = ReadonlyArray<number | undefined>;

const outline = (heights: Heights, step: (x: number, y: number) => string): string =>
  heights.map((height, x) => (height === undefined ? '' : step(x, 1 - height))).join('');

const outlines = {
  bars: (heights: Heights) => outline(heights, (x, y) => `M${x + 0.15} 1V${y}h.7V1z`),
  lines: (heights: Heights) =>
    outline(heights, (x, y) => `${heights[x - 1] === undefined ? 'M' : 'L'}${x + 0.5} ${y}`),
  points: (heights: Heights) => outline(heights, (x, y) => `M${x + 0.5} ${y}h0`),
};

/** The top of an axis: a round number whose half is whole. */
function roundUp(value: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return magnitude * ([2, 4, 6, 8].find((step) => step * magnitude >= value) ?? 10);
}
