import { Button, UnstyledButton } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { ArrowDown, ArrowUp, ArrowUpDown, Plus } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { compareNames } from '../../../../shared/keys/order.ts';
import type { CollectionType, Entry, EntryQuery } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import type { Column } from '../../../ui/DataTable.tsx';
import { SearchInput } from '../../../ui/SearchInput.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import classes from '../keys.module.css';
import type { ViewerProps } from '../panel/viewer.ts';
import { CellText, DecoderSelect, Options } from '../parts.tsx';
import { useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { usePages } from './use-pages.ts';

type Order = 'stored' | 'ascending' | 'descending';

/** Hashes and sets have no order on the server, so what is loaded of them is sorted here. */
const FIRST_ORDER: Record<CollectionType, Order> = {
  hash: 'stored',
  set: 'stored',
  list: 'ascending',
  zset: 'descending',
  stream: 'descending',
};
const ORDER_ICONS = { stored: ArrowUpDown, ascending: ArrowUp, descending: ArrowDown };

/** What every collection's viewer has: its entries, a toolbar that searches and decodes them, and a way to sort. */
export function useCollection(
  type: CollectionType,
  { name: key, info }: ViewerProps,
  range: Pick<EntryQuery, 'min' | 'max'> = {},
) {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 200);
  const [order, setOrder] = useState(FIRST_ORDER[type]);
  const [decoders, setDecoders] = useState<EntryQuery['decoders']>({});
  const readOnly = useReadOnly();
  const sortsHere = FIRST_ORDER[type] === 'stored';
  const descending = !sortsHere && order === 'descending';
  const read = usePages(
    (cursor, signal) => api.keys.entries({ key, type, search, descending, decoders, cursor, ...range }, { signal }),
    [search, descending, decoders, range.min, range.max],
    info,
  );
  const rows = useMemo(() => {
    if (!sortsHere || order === 'stored') return read.rows;
    return read.rows.toSorted((a, b) => compareNames(a.name.text, b.name.text) * (order === 'ascending' ? 1 : -1));
  }, [read.rows, sortsHere, order]);

  function statusOf(count: number): string | undefined {
    if (!read.more) return search && !read.loading ? t('entries.matches', { count }) : undefined;
    if (search && read.loading) return t('entries.searching', { count });
    return t('entries.loaded', { count }) + (sortsHere && order !== 'stored' ? ` ${t('entries.sortedPart')}` : '');
  }

  function sortHeader(name: string) {
    const Icon = ORDER_ICONS[order];
    return (
      <UnstyledButton
        className={classes.sort}
        aria-label={t('entries.sortBy', { name })}
        onClick={() => setOrder(order === 'ascending' ? 'descending' : 'ascending')}
      >
        {name}
        <Icon size={12} />
      </UnstyledButton>
    );
  }

  const toolbar = (addLabel: string, addDialog: ReactNode) => (
    <div className={classes.toolbar}>
      <SearchInput slash={false} flex={1} miw={120} label={t('entries.search')} value={typed} onChange={setTyped} />
      <Options label={t('decoders.button')}>
        {(type === 'hash' || type === 'stream') && (
          <DecoderSelect
            label={t('decoders.field')}
            value={decoders.field}
            onChange={(field) => setDecoders({ ...decoders, field })}
          />
        )}
        <DecoderSelect
          label={t('decoders.value')}
          value={decoders.value}
          onChange={(value) => setDecoders({ ...decoders, value })}
        />
      </Options>
      <Button leftSection={<Plus size={14} />} disabled={readOnly} onClick={() => openDialog(addDialog)}>
        {addLabel}
      </Button>
    </div>
  );

  return {
    table: { pages: { ...read, rows }, status: statusOf(rows.length) },
    decoder: decoders.value,
    sortHeader,
    toolbar,
  };
}

export const nameCell = ({ name }: Entry) => <CellText cell={name} />;

export const valueColumn = (header: string): Column<Entry> => ({
  id: 'value',
  header,
  width: '2fr',
  cell: ({ value }) => value && <CellText cell={value} />,
});
