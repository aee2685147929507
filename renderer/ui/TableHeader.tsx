// biome-ignore-all lint/a11y/useSemanticElements: the table is a grid of freely positioned rows
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus

import { UnstyledButton, VisuallyHidden } from '@mantine/core';
import { useDrag } from '@mantine/hooks';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type CSSProperties, type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import classes from './DataTable.module.css';
import { recall, remember } from './remembered.ts';
import type { Sorting } from './row-order.ts';
import { t } from './text.ts';

const NARROWEST = 48;

/** Pixels, or a share of what is left, such as `2fr`. One share by default. */
export type Width = number | `${number}fr`;

interface Sized {
  id: string;
  width?: Width;
}

/** The widths after the edge at the right of column `place` has moved. Unless they may scroll, the columns beyond it give way, nearest first. */
function moveEdge(pixels: number[], place: number, by: number, isWide: boolean): number[] {
  const own = pixels[place] ?? 0;
  const wanted = Math.max(by, Math.min(0, NARROWEST - own));
  let owed = isWide ? 0 : wanted;
  const beyond = pixels.slice(place + 1).map((width) => {
    const given = Math.min(owed, Math.max(0, width - NARROWEST));
    owed -= given;
    return width - given;
  });
  return [...pixels.slice(0, place), own + wanted - owed, ...beyond];
}

const sharesOf = ({ width = '1fr' }: Sized) => (typeof width === 'number' ? 0 : Number.parseFloat(width));
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

/** A table's grid tracks, as the user last set them. Shares stay shares, so the table fills a window of any size. */
export function useColumnWidths(table: string | undefined, columns: Sized[], isWide = false) {
  const name = table && `keyrow-columns-${table}`;
  const [stored, setStored] = useState(() => (name && recall(name)) ?? '');
  const chosen = new URLSearchParams(stored);
  function store(widths: string) {
    setStored(widths);
    if (name) remember(name, widths);
  }

  return {
    isWide,
    tracks: columns.map((column) => {
      const size = Number(chosen.get(column.id)) || undefined;
      return typeof column.width === 'number'
        ? `${size ?? column.width}px`
        : `minmax(${NARROWEST}px, ${size ?? sharesOf(column)}fr)`;
    }),
    /** Takes every column's width on screen. */
    resize(pixels: number[]) {
      const shared = sum(columns.map((column, at) => (sharesOf(column) ? (pixels[at] ?? 0) : 0)));
      const sharePerPixel = sum(columns.map(sharesOf)) / shared;
      for (const [at, column] of columns.entries()) {
        const width = pixels[at] ?? 0;
        chosen.set(column.id, sharesOf(column) ? (width * sharePerPixel).toFixed(4) : width.toFixed());
      }
      store(String(chosen));
    },
    reset: () => store(''),
  };
}

type ColumnWidths = ReturnType<typeof useColumnWidths>;

const KEY_STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

interface EdgeProps {
  place: number;
  widths: ColumnWidths;
  /** Every column's width on screen. */
  measure(): number[];
}

/** The edge at the right of a column, moved by dragging or with the arrow keys. */
function Edge({ place, widths, measure }: EdgeProps) {
  const atStart = useRef<number[]>([]);
  const [pixels, setPixels] = useState<number[]>([]);
  function move(from: number[], by: number) {
    const moved = moveEdge(from, place, by, widths.isWide);
    widths.resize(moved);
    setPixels(moved);
  }
  const drag = useDrag(({ first, movement: [by] }) => {
    if (first) atStart.current = measure();
    if (!first && (by !== 0 || pixels[place] !== atStart.current[place])) move(atStart.current, by);
  });
  function onKeyDown(event: KeyboardEvent) {
    const step = KEY_STEPS[event.key];
    if (event.key === 'Enter') widths.reset();
    else if (step) move(measure(), step);
  }
  return (
    <div
      ref={drag.ref}
      role="separator"
      tabIndex={0}
      className={classes.edge}
      data-active={drag.active || undefined}
      title={t('columnWidthHint')}
      aria-label={t('columnWidth')}
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={window.innerWidth}
      aria-valuenow={Math.round(pixels[place] ?? NARROWEST)}
      onFocus={() => setPixels(measure())}
      onKeyDown={onKeyDown}
      onDoubleClick={widths.reset}
    />
  );
}

interface Props {
  columns: { id: string; header: ReactNode; align?: 'right' }[];
  widths: ColumnWidths;
  sorting: Sorting;
  /** Whether the rows start with a check box. */
  selectable: boolean;
  style: CSSProperties;
}

export function TableHeader({ columns, widths, sorting, selectable, style }: Props) {
  const row = useRef<HTMLDivElement>(null);
  const measure = () =>
    [...(row.current?.children ?? [])].slice(-columns.length).map((cell) => cell.getBoundingClientRect().width);
  const { sort } = sorting;
  const Arrow = sort?.descending ? ArrowDown : ArrowUp;
  return (
    <div ref={row} role="row" aria-rowindex={1} className={classes.header} style={style}>
      {selectable && (
        <div role="columnheader">
          <VisuallyHidden>{t('selectRow')}</VisuallyHidden>
        </div>
      )}
      {columns.map(({ id, header, align }, place) => (
        <div
          key={id}
          role="columnheader"
          className={classes.heading}
          data-align={align}
          aria-sort={sort?.by === id ? (sort.descending ? 'descending' : 'ascending') : undefined}
        >
          {sorting.columns.includes(id) ? (
            <UnstyledButton className={classes.sort} onClick={() => sorting.onSort(id)}>
              <span className="clip">{header}</span>
              {sort?.by === id && <Arrow size={12} />}
            </UnstyledButton>
          ) : (
            <span className="clip">{header}</span>
          )}
          {(widths.isWide || place < columns.length - 1) && <Edge place={place} widths={widths} measure={measure} />}
        </div>
      ))}
    </div>
  );
}
