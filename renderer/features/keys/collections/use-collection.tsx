import { TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { timeOfScore } from '../../../../shared/keys/scores.ts';
import { type CollectionType, type Entry, type EntryQuery, scoreSchema } from '../../../../shared/keys/values.ts';
import type { Sort } from '../../../../shared/sorting.ts';
import { api } from '../../../api/client.ts';
import { IconTextButton } from '../../../ui/buttons.tsx';
import type { Column } from '../../../ui/DataTable.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { useSortedRows } from '../../../ui/row-order.ts';
import { SearchInput } from '../../../ui/SearchInput.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import classes from '../keys.module.css';
import { CellText, DecoderSelect, Options, Toolbar, type ViewerProps } from '../parts.tsx';
import { useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { usePages } from './use-pages.ts';

const ENDS = ['min', 'max'] as const;
const LABELS = { time: { min: 'from', max: 'to' }, score: { min: 'minScore', max: 'maxScore' } } as const;

/** Bounds that are typed as times, given `unit` (units per second), and otherwise as scores. */
export function useRange(unit: number | undefined) {
  const [typed, setTyped] = useState({ min: '', max: '' });

  function boundOf(end: 'min' | 'max'): string | undefined {
    if (unit === undefined) return scoreSchema.safeParse(typed[end]).data;
    const seconds = new Date(typed[end]).getTime() / 1000;
    // The last second counts in full: the bound is the largest double below the next one.
    const bound = end === 'min' ? seconds * unit : (seconds + 1) * unit * (1 - Number.EPSILON / 2);
    return seconds >= 0 ? String(bound) : undefined;
  }

  const inputs = (
    <Toolbar>
      {ENDS.map((end) => {
        const label = t(`entries.${LABELS[unit === undefined ? 'score' : 'time'][end]}`);
        return (
          <TextInput
            key={end}
            flex={1}
            miw={0}
            maw={250}
            aria-label={label}
            {...(unit === undefined
              ? { placeholder: label }
              : { type: 'datetime-local', step: 1, leftSection: label, leftSectionWidth: 44 })}
            classNames={{ section: classes.bound }}
            error={typed[end] !== '' && boundOf(end) === undefined}
            value={typed[end]}
            onChange={(event) => setTyped({ ...typed, [end]: event.currentTarget.value })}
          />
        );
      })}
    </Toolbar>
  );
  return { range: { min: boundOf('min'), max: boundOf('max') }, inputs };
}

/** The one column by which Redis keeps a collection, and the way that it is read at first. */
const SERVER_ORDERS: Partial<Record<CollectionType, Sort>> = {
  list: { by: 'index', descending: false },
  zset: { by: 'score', descending: true },
  stream: { by: 'id', descending: true },
};

/** Hashes and sets have no order on the server, so what is loaded of them is sorted here. */
const SORTED_HERE = [
  { id: 'field', sortBy: ({ name }: Entry) => name.text },
  { id: 'member', sortBy: ({ name }: Entry) => name.text },
  { id: 'value', sortBy: ({ value }: Entry) => value?.text },
  { id: 'ttl', sortBy: ({ ttlMs }: Entry) => ttlMs },
];

/** What every collection's viewer has: its entries, a toolbar that searches and decodes them, and a way to sort. */
export function useCollection(
  type: CollectionType,
  { name: key, info }: ViewerProps,
  range: Pick<EntryQuery, 'min' | 'max'> = {},
) {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 200);
  const [order, setOrder] = useState(SERVER_ORDERS[type]);
  const [decoders, setDecoders] = useState<EntryQuery['decoders']>({});
  const readOnly = useReadOnly();
  const descending = order?.descending ?? false;
  const read = usePages(
    (cursor, signal) => api.keys.entries({ key, type, search, descending, decoders, cursor, ...range }, { signal }),
    [search, descending, decoders, range.min, range.max],
    info,
  );
  const here = useSortedRows(read.rows, SORTED_HERE, ({ id }) => id);
  const sorting = order
    ? { columns: [order.by], sort: order, onSort: () => setOrder({ ...order, descending: !descending }) }
    : here.sorting;

  function statusOf(count: number): string | undefined {
    if (!read.more) return search && !read.loading ? t('entries.matches', { count }) : undefined;
    if (search && read.loading) return t('entries.searching', { count });
    return t('entries.loaded', { count }) + (here.sorting.sort ? ` ${t('entries.sortedPart')}` : '');
  }

  const decoderSelect = (part: 'field' | 'value') => (
    <DecoderSelect
      label={t(`decoders.${part}`)}
      value={decoders[part]}
      onChange={(decoder) => setDecoders({ ...decoders, [part]: decoder })}
    />
  );
  const toolbar = (addLabel: string, addDialog: ReactNode) => (
    <Toolbar>
      <SearchInput slash={false} flex={1} miw={120} label={t('entries.search')} value={typed} onChange={setTyped} />
      <Options label={t('decoders.button')}>
        {(type === 'hash' || type === 'stream') && decoderSelect('field')}
        {decoderSelect('value')}
      </Options>
      <IconTextButton icon={Plus} label={addLabel} disabled={readOnly} onClick={() => openDialog(addDialog)} />
    </Toolbar>
  );

  return {
    table: { name: type, pages: { ...read, rows: here.rows }, sorting, status: statusOf(read.rows.length) },
    decoder: decoders.value,
    toolbar,
  };
}

export function dateOfScore(score = ''): string | undefined {
  const time = timeOfScore(score);
  return time === undefined ? undefined : formatDateTime(time);
}

export const nameCell = ({ name }: Entry) => <CellText cell={name} />;

export const valueColumn = (header: string): Column<Entry> => ({
  id: 'value',
  header,
  width: '2fr',
  cell: ({ value }) => value && <CellText cell={value} />,
});
