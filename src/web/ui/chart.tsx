import { type PointerEvent, useState } from 'react';
import type { FiguresFragment, TallyFragment } from '../generated/operations.ts';
import { formatClock } from './format.ts';
import { Card } from './layout.tsx';
import type { Tone } from './status.tsx';

export interface Series {
  readonly label: string;
  readonly tone: Tone;
  of(tally: TallyFragment): number | null | undefined;
}

interface ChartProps {
  title: string;
  shape: 'bars' | 'lines';
  figures: FiguresFragment;
  series: readonly Series[];
  format(value: number): string;
}

/** Figures by the minute. The legend gives the whole hour's, or those of the minute under the pointer. */
export function Chart({ title, shape, figures: { byMinute, total }, series, format }: ChartProps) {
  const [pointed, setPointed] = useState<number>();
  const minute = pointed === undefined ? undefined : byMinute[pointed];
  const top = roundUp(Math.max(...series.flatMap(({ of }) => byMinute.map((tally) => of(tally) ?? 0))));
  const heights = ({ of }: Series) =>
    byMinute.map(of).map((value) => (value == null ? undefined : value / top));
  const show = (value: number | null | undefined): string => (value == null ? '–' : format(value));
  const summary = series.map(({ label, of }) => `${label} ${show(of(total))}`).join(', ');

  const point = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointed(Math.floor(((clientX - left) / width) * byMinute.length));
  };

  return (
    <Card
      title={title}
      actions={<span className="muted">{minute ? formatClock(minute.from, 'short') : 'Last hour'}</span>}
    >
      <div className="chart">
        <dl className="legend">
          {series.map(({ label, tone, of }) => (
            <div key={label}>
              <dt>
                <span className={`dot tone-${tone}`} />
                {label}
              </dt>
              <dd>{show(of(minute ?? total))}</dd>
            </div>
          ))}
        </dl>
        <div className="chart-y" aria-hidden="true">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{format(value)}</span>
          ))}
        </div>
        <div className="chart-plot">
          <svg
            viewBox={`0 0 ${byMinute.length} 1`}
            preserveAspectRatio="none"
            role="img"
            aria-label={`${title} in the last hour: ${summary}`}
            onPointerMove={point}
            onPointerLeave={() => setPointed(undefined)}
          >
            <path className="chart-grid" d={[0, 0.5, 1].map((y) => `M0 ${y}H${byMinute.length}`).join('')} />
            {minute && <rect className="chart-pointer" x={pointed} width={1} height={1} />}
            {series.map((one) => (
              <path
                key={one.label}
                className={`chart-${shape} tone-${one.tone}`}
                d={outlines[shape](heights(one))}
              />
            ))}
            {shape === 'lines' &&
              series.map((one) => (
                <path
                  key={one.label}
                  className={`chart-points tone-${one.tone}`}
                  d={outlines.points(heights(one))}
                />
              ))}
          </svg>
          {total.calls === 0 && <p>No calls in the last hour</p>}
        </div>
        <div className="chart-x" aria-hidden="true">
          <span>{formatClock(total.from, 'short')}</span>
          <span>now</span>
        </div>
      </div>
    </Card>
  );
}

/** From 0 to 1 for each minute. A minute without a value leaves a gap. */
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
