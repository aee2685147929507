// biome-ignore-all lint/a11y/useSemanticElements: virtual rows are positioned freely, which table elements cannot be
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys for its rows

import { Checkbox } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { type ColumnDef, tableFeatures, useTable } from '@tanstack/react-table';
import { type ReactNode, type Ref, useEffect, useId, useImperativeHandle, useMemo, useRef, useState } from 'react';
import type { SortValue } from '../../shared/sorting.ts';
import classes from './DataTable.module.css';
import type { RowSource } from './paged-rows.ts';
import { type CursorProps, useRowCursor } from './row-cursor.ts';
import { type Sorting, useSortedRows } from './row-order.ts';
import { useRowWindow } from './row-window.ts';
import { ErrorState, LoadingState } from './states.tsx';
import { TableHeader, useColumnWidths, type Width } from './TableHeader.tsx';

export interface Column<Row> {
  id: string;
  header: ReactNode;
  width?: Width;
  align?: 'right';
  cell(row: Row, index: number): ReactNode;
  /** Lets the user sort by this column, where the rows are an array. */
  sortBy?(row: Row): SortValue;
}

export interface DataTableHandle {
  focus(): void;
  /** Puts the cursor on a row and scrolls to it. */
  reveal(index: number): void;
}

interface Props<Row> extends CursorProps<Row> {
  /** The name under which its column widths are remembered. Without one they last as long as it is shown. */
  name?: string;
  /** For any number of columns, all in pixels: they keep their widths, and the table scrolls sideways. */
  wide?: boolean;
  /** Names the table for screen readers. */
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[] | RowSource<Row>;
  /** Shown while there is no row. */
  empty?: ReactNode;
  /** For rows that come sorted from their source. */
  sorting?: Sorting;
  ref?: Ref<DataTableHandle>;
}

interface Place<Row> {
  index: number;
  top: number;
  row: Row | undefined;
}

const features = tableFeatures({});

/** A table of any length that fills its flex parent and draws only the rows in view. */
export function DataTable<Row>(props: Props<Row>) {
  const { name, label, columns, rows, rowId, activeId, selection, empty, onOpen, ref } = props;
  const sorted = useSortedRows('total' in rows ? [] : rows, 'total' in rows ? [] : columns, (row) => rowId(row, 0));
  const source: RowSource<Row> = 'total' in rows ? rows : { total: rows.length, at: (index) => sorted.rows[index] };
  const sorting: Sorting = props.sorting ?? sorted.sorting;
  const widths = useColumnWidths(name, columns, props.wide);
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const view = useRowWindow(scroller, source.total);
  const { cursor, setCursor, onKeyDown, onRowClick } = useRowCursor(source, props, view.reveal);

  const [isPointedAt, setPointedAt] = useState(false);
  const [hasFocus, setFocus] = useState(false);
  const { sort, onHold } = sorting;
  useEffect(() => onHold?.(isPointedAt || hasFocus), [onHold, isPointedAt, hasFocus]);
  // In another order, the cursor's place is another row's.
  useDidUpdate(() => {
    setCursor(-1);
    view.reveal(0);
  }, [sort?.by, sort?.descending]);

  const first = view.places[0]?.index ?? 0;
  const last = view.places.at(-1)?.index ?? 0;
  const { want } = source;
  useEffect(() => want?.(first, last), [want, first, last]);
  useImperativeHandle(ref, () => ({
    focus: () => scroller.current?.focus(),
    reveal(index) {
      setCursor(index);
      view.reveal(index);
    },
  }));

  const definitions = useMemo(
    () => columns.map(({ id }): ColumnDef<typeof features, Place<Row>> => ({ id })),
    [columns],
  );
  const data = view.places.map((place) => ({ ...place, row: source.at(place.index) }));
  const table = useTable({ features, columns: definitions, data, getRowId: ({ index }) => `${id}-${index}` });
  const gridTemplateColumns = [...(selection ? ['22px'] : []), ...widths.tracks].join(' ');
  const minWidth = props.wide ? `calc(${widths.tracks.join(' + ')} + 2 * var(--row-padding))` : undefined;
  const blank = source.total === 0 || Boolean(source.error);

  return (
    <div className={classes.root} data-blank={blank || undefined}>
      <div
        ref={scroller}
        role="grid"
        tabIndex={0}
        className={classes.grid}
        aria-label={label}
        aria-rowcount={source.total + 1}
        aria-multiselectable={selection && true}
        aria-activedescendant={!blank && cursor >= first && cursor <= last ? `${id}-${cursor}` : undefined}
        onKeyDown={onKeyDown}
        onPointerEnter={() => setPointedAt(true)}
        onPointerLeave={() => setPointedAt(false)}
        onFocus={({ target, currentTarget }) => setFocus(target === currentTarget)}
        onBlur={() => setFocus(false)}
      >
        <TableHeader
          columns={columns}
          widths={widths}
          sorting={sorting}
          selectable={selection !== undefined}
          style={{ gridTemplateColumns, minWidth }}
        />
        <div role="rowgroup" className={classes.body} hidden={blank} style={{ height: view.height, minWidth }}>
          {table.getRowModel().rows.map((line) => {
            const { index, top, row } = line.original;
            const key = row === undefined ? undefined : rowId(row, index);
            const active = activeId === undefined ? index === cursor : key === activeId;
            const checked = key !== undefined && selection?.rows.has(key) === true;
            return (
              <div
                key={line.id}
                id={line.id}
                role="row"
                aria-rowindex={index + 2}
                aria-selected={selection?.rows.size ? checked : active}
                data-active={active || checked || undefined}
                data-cursor={index === cursor || undefined}
                className={classes.row}
                style={{ gridTemplateColumns, top }}
                onClick={(event) => onRowClick(event, index)}
                onDoubleClick={() => row !== undefined && onOpen?.(row)}
              >
                {selection && (
                  <div role="gridcell" className={classes.box} data-select>
                    <Checkbox.Indicator size="14px" radius={3} checked={checked} />
                  </div>
                )}
                {line.getAllCells().map((cell, place) => (
                  <div key={cell.id} role="gridcell" className={classes.cell} data-align={columns[place]?.align}>
                    {row === undefined ? <span className={classes.pending} /> : columns[place]?.cell(row, index)}
                  </div>
                ))}
              </div>
            );
          })}
        </div>
      </div>
      {source.error ? <ErrorState error={source.error} onRetry={source.reload} /> : null}
      {!source.error && source.total === 0 && (source.loading ? <LoadingState /> : empty)}
    </div>
  );
}
