import { type LucideIcon, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasCode } from '../../../../shared/errors.ts';
import { type Column, DataTable } from '../../../ui/DataTable.tsx';
import { notifyError } from '../../../ui/notify.ts';
import type { Sorting } from '../../../ui/row-order.ts';
import { EmptyState } from '../../../ui/states.tsx';
import classes from '../keys.module.css';
import { Footer } from '../parts.tsx';
import { noteEdit, useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import type { Pages } from './use-pages.ts';

export interface RowAction<Row> {
  label: string;
  icon: LucideIcon;
  /** The key that runs it on the row under the cursor. A double click counts as Enter. */
  key: string;
  /** Whether a read-only connection offers it too. */
  reads?: boolean;
  run(row: Row): unknown;
}

interface Props<Row extends { id: string }> {
  name: string;
  label?: string;
  sorting?: Sorting;
  pages: { rows: readonly Row[] } & Partial<Omit<Pages<Row>, 'rows'>>;
  columns: Column<Row>[];
  actions: RowAction<Row>[];
  activeId?: string;
  onActivate?(row: Row): void;
  isSameRow?(a: Row, b: Row): boolean;
  /** Said at the foot of the table. */
  status?: string;
  empty?: ReactNode;
}

/** Actions are handed the row itself, and address what it holds, never its place in the table. */
export function EntryTable<Row extends { id: string }>(props: Props<Row>) {
  const { name, sorting, label = t('entries.label'), pages, columns, activeId, onActivate, status, empty } = props;
  const readOnly = useReadOnly();
  const actions = props.actions.filter(({ reads }) => reads || !readOnly);
  const run = async (action: RowAction<Row> | undefined, row: Row) => {
    try {
      await action?.run(row);
    } catch (error) {
      notifyError(error);
      if (hasCode(error, 'conflict')) noteEdit();
    }
  };
  const byKey = (key: string) => actions.find((action) => action.key === key);
  const buttons = (row: Row) => (
    <div className={classes.rowActions}>
      {actions.map((action) => (
        <button
          type="button"
          className={classes.rowButton}
          key={action.key}
          tabIndex={-1}
          aria-label={action.label}
          title={`${action.label} (${action.key})`}
          onClick={() => run(action, row)}
        >
          <action.icon size={14} />
        </button>
      ))}
    </div>
  );
  // The buttons lie over the end of the row, so that they take no room from the values.
  const withButtons = (column: Column<Row>): Column<Row> => ({
    ...column,
    cell: (row, index) => (
      <>
        {column.cell(row, index)}
        {buttons(row)}
      </>
    ),
  });
  const foot = [status, pages.paused && t('entries.paused')].filter(Boolean).join(' ');

  return (
    <>
      <DataTable
        name={name}
        sorting={sorting}
        label={label}
        columns={columns.map((column, at) => (at === columns.length - 1 ? withButtons(column) : column))}
        rows={{ ...pages, total: pages.rows.length, at: (index) => pages.rows[index] }}
        rowId={(row) => row.id}
        activeId={activeId}
        onActivate={onActivate}
        isSameRow={props.isSameRow}
        onOpen={(row) => run(byKey('Enter'), row)}
        onRowKeyDown={(event, row) => run(byKey(event.key), row)}
        empty={empty ?? <EmptyState icon={SearchX} title={t('entries.noMatch')} />}
      />
      {foot && (
        <Footer>
          <span>{foot}</span>
        </Footer>
      )}
    </>
  );
}
