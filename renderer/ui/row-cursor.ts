import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { RowSource } from './paged-rows.ts';
import { ROW_HEIGHT } from './row-window.ts';

export interface CursorProps<Row> {
  rowId(row: Row, index: number): string;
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

/** Moves through rows and selects them, by keyboard and pointer. */
export function useRowCursor<Row>(source: RowSource<Row>, props: CursorProps<Row>, reveal: (index: number) => void) {
  const { rowId, onActivate, onOpen, onRowKeyDown, selection } = props;
  const [position, setPosition] = useState(-1);
  const cursor = Math.min(position, source.total - 1);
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
    setPosition(index);
    awaited.current = row === undefined;
    if (row !== undefined) onActivate?.(row);
  }

  function select(from: number, to: number, toggle = false) {
    const rows = new Map(selection?.rows);
    for (let index = Math.max(0, Math.min(from, to)); index <= Math.max(from, to); index++) {
      const row = source.at(index);
      if (row !== undefined && !(toggle && rows.delete(rowId(row, index)))) rows.set(rowId(row, index), row);
    }
    selection?.onChange(rows);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.target !== event.currentTarget || source.total === 0) return;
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
      const next = Math.max(0, Math.min(cursor + step, source.total - 1));
      if (event.shiftKey && selection) select(cursor, next);
      moveTo(next);
      reveal(next);
    } else if (event.key === 'Escape' && selection?.rows.size) selection.onChange(new Map());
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

  return { cursor, setCursor: setPosition, onKeyDown, onRowClick };
}
