import { Menu } from '@mantine/core';
import { ChevronDown, ChevronRight, Ellipsis } from 'lucide-react';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { FolderRow, KeyRow, ListingRow } from '../../../../shared/keys/listing.ts';
import { figureColumn } from '../../../ui/columns.ts';
import type { Column } from '../../../ui/DataTable.tsx';
import { formatDuration, formatSize } from '../../../ui/format.ts';
import { Placeholder } from '../../../ui/Value.tsx';
import { BulkItems } from '../BulkItems.tsx';
import classes from '../keys.module.css';
import { CellText, TypeName } from '../parts.tsx';
import { toggleFolder } from '../store.ts';
import { t } from '../text.ts';

const INDENT = 14;

function FolderName({ row, complete }: { row: FolderRow; complete: boolean }) {
  const Chevron = row.open ? ChevronDown : ChevronRight;
  return (
    <button
      type="button"
      tabIndex={-1}
      className={classes.folder}
      aria-expanded={row.open}
      onMouseDown={(event) => event.preventDefault()}
      onClick={(event) => {
        event.currentTarget.closest<HTMLElement>('[role=grid]')?.focus();
        toggleFolder(row.prefix);
      }}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      <Chevron size={14} />
      <CellText cell={row.name} />
      <span className={classes.count}>{t(complete ? 'scan.found' : 'scan.atLeast', { count: row.count })}</span>
    </button>
  );
}

/** A menu costs far more to draw than a row, so it is made only once it is asked for. */
function FolderMenu({ listing, folder, name }: { listing: string; folder: Bytes; name: string }) {
  const [made, setMade] = useState(false);
  const button = (
    <button
      type="button"
      className={`${classes.rowActions} ${classes.rowButton}`}
      aria-label={t('table.folderActions', { name })}
      onClick={() => setMade(true)}
    >
      <Ellipsis size={14} />
    </button>
  );
  if (!made) return button;
  return (
    <Menu defaultOpened>
      <Menu.Target>{button}</Menu.Target>
      <Menu.Dropdown>
        <BulkItems selection={{ listing, folder }} />
      </Menu.Dropdown>
    </Menu>
  );
}

function TypeCell({ type = '' }: { type?: string }) {
  if (type === 'none' || type === 'unknown')
    return <Placeholder>{t(type === 'none' ? 'table.gone' : 'table.unknown')}</Placeholder>;
  return <TypeName type={type} />;
}

const ofKeys =
  <Value,>(read: (row: KeyRow) => Value) =>
  (row: ListingRow) =>
    row.kind === 'key' ? read(row) : undefined;
const sizeOf = ofKeys(({ memory }) => memory);
const ttlOf = ofKeys(({ ttlMs }) => ttlMs);
const showSize = (bytes: number) => <span className="dim">{formatSize(bytes)}</span>;

interface ColumnOptions {
  listing: string;
  /** Whether the folders' counts cover every key. */
  complete: boolean;
  tree: boolean;
  /** Leaves out the size, to give names the room. */
  narrow: boolean;
}

export function keyColumns({ listing, complete, tree, narrow }: ColumnOptions): Column<ListingRow>[] {
  const name = (row: ListingRow) => (
    <div
      data-two-cells={row.kind === 'folder' || undefined}
      style={{ paddingLeft: row.depth * INDENT + (tree && row.kind === 'key' ? 18 : 0) }}
    >
      {row.kind === 'key' ? (
        <CellText cell={row.name} isKey />
      ) : (
        <>
          <FolderName row={row} complete={complete} />
          <FolderMenu key={row.prefix} listing={listing} folder={row.prefix} name={row.name.text} />
        </>
      )}
    </div>
  );

  return [
    { id: 'name', header: t('table.key'), cell: name },
    { id: 'type', header: t('table.type'), width: 76, cell: ofKeys(({ type }) => <TypeCell type={type} />) },
    figureColumn('ttl', t('table.ttl'), 66, ttlOf, formatDuration),
    ...(narrow ? [] : [figureColumn('size', t('table.size'), 76, sizeOf, showSize)]),
  ];
}
