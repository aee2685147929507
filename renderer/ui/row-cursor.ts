import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent, useRef, useState } from 'react';
import { notifyError } from './notify.ts';
import type { RowSource } from './paged-rows.ts';
import { ROW_HEIGHT } from './row-window.ts';

export interface CursorProps<Row> {
  rowId(row: Row, index: number): string;
  /** For rows that move: the cursor follows its row, and is on none once that has gone. */
  isSameRow?(a: Row, b: Row): boolean;
  /** The row to highlight. Without it the highlight follows the cursor. */
  activeId?: string | null;
  /** A row was clicked, or the arrow keys reached it. */
  onActivate?(row: Row): void;
  /** Enter, or a double click. */
  onOpen?(row: Row): void;
  /** Other keys, pressed on a row. */
  onRowKeyDown?(event: KeyboardEvent, row: Row): void;
  /** Gives the rows check boxes. Space, Shift and Ctrl or Cmd select; Escape clears. */
  selection?: { rows: ReadonlyMap<string, Row>; onChange(rows: Map<string, Row>): void };
}

/** The index nearest to `start` whose row fits, or -1. */
function nearest<Row>(source: RowSource<Row>, start: number, fits: (row: Row) => boolean): number {
  for (let distance = 0; distance <= Math.max(start, source.total - start); distance++) {
    for (const index of [start - distance, start + distance]) {
      const row = source.at(index);
      if (row !== undefined && fits(row)) return index;
    }
  }
  return -1;
}

/** Moves through rows and selects them, by keyboard and pointer. */
export function useRowCursor<Row>(source: RowSource<Row>, props: CursorProps<Row>, reveal: (index: number) => void) {
  const { rowId, isSameRow, onActivate, onOpen, onRowKeyDown, selection } = props;
  const [placed, setPlaced] = useState<{ index: number; row?: Row }>({ index: -1 });
  const position = Math.min(placed.index, source.total - 1);
  const followed = placed.row;
  const cursor = isSameRow && followed ? nearest(source, position, (row) => isSameRow(row, followed)) : position;
  const current = cursor < 0 ? undefined : source.at(cursor);

  // A jump can land on a row whose page is still on its way.
  const awaited = useRef(false);
  const arrive = useEffectEvent((row: Row) => onActivate?.(row));
  useEffect(() => {
    if (!awaited.current || current === undefined) return;
    awaited.current = false;
    arrive(current);
  }, [current]);

  function moveTo(index: number) {
    const row = source.at(index);
    setPlaced({ index, row });
    awaited.current = row === undefined;
    if (row !== undefined) onActivate?.(row);
  }

  // A range can reach over rows that are not at hand. Only the latest choice counts when those arrive.
  const choices = useRef(0);
  function choose(rows: Map<string, Row>) {
    choices.current++;
    selection?.onChange(rows);
  }

  function select(from: number, to: number, toggle = false) {
    const [first, last] = [Math.max(0, Math.min(from, to)), Math.max(from, to)];
    const add = (range: (Row | undefined)[]) => {
      const rows = new Map(selection?.rows);
      for (const [at, row] of range.entries()) {
        if (row !== undefined && !(toggle && rows.delete(rowId(row, first + at))))
          rows.set(rowId(row, first + at), row);
      }
      choose(rows);
    };
    const atHand = Array.from({ length: last - first + 1 }, (_, at) => source.at(first + at));
    if (!source.range || !atHand.includes(undefined)) return add(atHand);
    const choice = ++choices.current;
    source.range(first, last).then((range) => choice === choices.current && add(range), notifyError);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    // From a button in a row, the browser would scroll to the end of the rows that its scroll bar covers.
    const isInRow = event.target instanceof Element && event.target.closest('[role=gridcell]') !== null;
    if (isInRow && (event.key === 'Home' || event.key === 'End')) event.currentTarget.focus();
    else if (event.target !== event.currentTarget) return;
    if (source.total === 0) return;
    const page = Math.max(1, Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 2);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -source.total,
      End: source.total,
    };
    const step = steps[event.key];
    if (step) {
      const next = Math.max(0, Math.min((cursor < 0 ? position : cursor) + step, source.total - 1));
      if (event.shiftKey && selection) select(cursor, next);
      moveTo(next);
      reveal(next);
    } else if (event.key === 'Escape' && selection?.rows.size) choose(new Map());
    else if (current === undefined) return;
    else if (event.key === 'Enter') (onOpen ?? onActivate)?.(current);
    else if (event.key === ' ' && selection) select(cursor, cursor, true);
    else return onRowKeyDown?.(event, current);
    event.preventDefault();
  }

  function onRowClick(event: MouseEvent, index: number) {
    const onBox = event.target instanceof Element && event.target.closest('[data-select]') !== null;
    if (selection && event.shiftKey) select(cursor < 0 ? index : cursor, index);
    else if (selection && (onBox || event.ctrlKey || event.metaKey)) select(index, index, true);
    moveTo(index);
  }

  return { cursor, setCursor: (index: number) => setPlaced({ index }), onKeyDown, onRowClick };
}
