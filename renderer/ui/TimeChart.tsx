import 'uplot/dist/uPlot.min.css';
import { Group, Text, useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import Plot from 'uplot';
import { formatCompact, formatTime } from './format.ts';
import { type Tone, toneColour } from './marks.tsx';
import { t } from './text.ts';
import classes from './ui.module.css';

const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 21_600, 86_400].map((seconds) => seconds * 1000);
const BYTE_STEPS = Array.from({ length: 48 }, (_, power) => 2 ** power);
/** The axis ends at the latest sample, and reaches at least this far back. */
const SHORTEST_SPAN_MS = 10_000;

/** A value between two gaps has no line, so it is drawn as a dot. */
const loneValues = ({ data }: Plot, series: number): number[] => {
  const values = data[series] ?? [];
  const has = (index: number) => typeof values[index] === 'number';
  return [...values.keys()].filter((index) => has(index) && !has(index - 1) && !has(index + 1));
};

interface Props {
  /** Names the chart for screen readers. */
  label: string;
  /** Epoch milliseconds, ascending. */
  times: number[];
  /** A value for each time; null leaves a gap. */
  series: { label: string; tone: Tone; values: (number | null)[] }[];
  format?(value: number): string;
  /** The top of the scale, where there is a natural one. */
  max?: number;
  /** Values are sizes, whose scale steps in powers of two. */
  bytes?: boolean;
  height?: number;
}

/** Lines over time, above a legend with the latest values or those under the pointer. */
export function TimeChart({ label, times, series, format = formatCompact, max, bytes, height = 120 }: Props) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const scheme = useComputedColorScheme('light', { getInitialValueInEffect: false });
  const plot = useRef<Plot>(null);
  const host = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<number | null>();
  const data: Plot.AlignedData = [times, ...series.map(({ values }) => values)];

  const draw = useEffectEvent((element: HTMLElement) => {
    const colour = (name: string) => () => getComputedStyle(element).getPropertyValue(`--kr-${name}`);
    const axis = { stroke: colour('dim'), font: '11px "Inter Variable"', ticks: { show: false } };
    const options: Plot.Options = {
      width,
      height,
      ms: 1,
      padding: [8, 24, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      hooks: { setCursor: [({ cursor }) => setPointed(cursor.idx)] },
      scales: {
        x: {
          range: ({ data: [at] }) => {
            const last = at[at.length - 1] ?? Date.now();
            return [Math.min(at[0] ?? last, last - SHORTEST_SPAN_MS), last];
          },
        },
        y: { range: (_, __, highest) => [0, max ?? (highest * 1.15 || 1)] },
      },
      axes: [
        { ...axis, size: 22, space: 90, grid: { show: false }, incrs: STEPS, values: (_, at) => at.map(formatTime) },
        {
          ...axis,
          size: 58,
          space: 28,
          ...(bytes && { incrs: BYTE_STEPS }),
          grid: { stroke: colour('border'), width: 1 },
          values: (_, at) => at.map(format),
        },
      ],
      series: [
        {},
        ...series.map(({ tone }) => ({
          stroke: colour(tone),
          fill: () => `${colour(tone)()}18`,
          width: 1.5,
          points: { show: true, size: 4, fill: colour(tone), filter: loneValues },
        })),
      ],
    };
    return new Plot(options, data, element);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: a canvas has to be drawn anew when any of these changes
  useEffect(() => {
    if (!host.current || width === 0) return;
    const drawn = draw(host.current);
    plot.current = drawn;
    return () => drawn.destroy();
  }, [width, height, scheme, max, series.length]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `data` is made of these two
  useEffect(() => plot.current?.setData(data), [times, series]);

  const index = pointed ?? times.length - 1;
  return (
    <div ref={ref} className="clip">
      <div ref={host} role="img" aria-label={label} style={{ height }} />
      <Group gap="md" fz="xs" c="dimmed" className="figures" wrap="nowrap">
        {times.length === 0 && t('noSamples')}
        {times.length > 0 &&
          series.map(({ label, tone, values }) => (
            <span key={label} className="clip">
              <span className={classes.swatch} style={{ background: toneColour(tone) }} />
              {label}{' '}
              <Text span inherit c="var(--kr-text)">
                {typeof values[index] === 'number' ? format(values[index]) : '–'}
              </Text>
            </span>
          ))}
        {typeof pointed === 'number' && <span style={{ marginLeft: 'auto' }}>{formatTime(times[pointed] ?? 0)}</span>}
      </Group>
    </div>
  );
}
