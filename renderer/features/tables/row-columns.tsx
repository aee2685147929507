import {
  Check,
  CircleAlert,
  CircleDashed,
  CircleHelp,
  Contrast,
  Ellipsis,
  EqualNot,
  Hourglass,
  KeyRound,
} from 'lucide-react';
import type { PageStates, RowPage, TableCell } from '../../../shared/api/tables.ts';
import { itemAt } from '../../../shared/batches.ts';
import type { Column } from '../../ui/DataTable.tsx';
import { formatSize } from '../../ui/format.ts';
import { Mark, SideName } from '../../ui/marks.tsx';
import { Placeholder, Value } from '../../ui/Value.tsx';
import { textOf } from './links.ts';
import { t } from './text.ts';

const MARKS = {
  stale: { icon: EqualNot, tone: 'warn' },
  differs: { icon: EqualNot, tone: 'warn' },
  missing: { icon: Contrast, tone: 'sql' },
  unreadable: { icon: CircleAlert, tone: 'violet' },
  unsettled: { icon: Hourglass, tone: 'dim' },
  cached: { icon: Check, tone: 'ok' },
  notCached: { icon: CircleDashed, tone: 'dim' },
  unknown: { icon: CircleHelp, tone: 'dim' },
  searching: { icon: Ellipsis, tone: 'dim' },
} as const;

/** Only a whole search can say that a row has no key, or that none of its keys is stale. */
function CacheMark({ cache, index, hasFailed }: { cache?: PageStates; index: number; hasFailed: boolean }) {
  const hasEnded = hasFailed || cache?.isDone;
  const isWhole = !hasFailed && cache?.isDone && cache.gaps.length === 0 && cache.mappings.length > 0;
  const state = cache?.states[index] ?? (isWhole ? 'notCached' : hasEnded ? 'unknown' : 'searching');
  const { icon, tone } = MARKS[state];
  return (
    <Mark icon={icon} tone={state === 'cached' && !isWhole ? 'dim' : tone}>
      {t(`states.${state}`)}
    </Mark>
  );
}

export const cacheColumn = (cache: PageStates | undefined, hasFailed: boolean): Column<TableCell[]> => ({
  id: 'cache',
  header: <SideName side="redis" />,
  width: 124,
  cell: (_, index) => <CacheMark cache={cache} index={index} hasFailed={hasFailed} />,
});

export function CellValue({ cell, wrap }: { cell: TableCell; wrap?: boolean }) {
  return (
    <>
      <Value value={textOf(cell)} wrap={wrap} limit={wrap ? Number.POSITIVE_INFINITY : undefined} />
      {cell.size !== undefined && <Placeholder>{t('cut', { size: formatSize(cell.size) })}</Placeholder>}
    </>
  );
}

/** No column's name can clash with the cache column's id. */
export const columnId = (name: string): string => `.${name}`;

const CHARACTER_PIXELS = 7.3;
const WIDEST = 44;

/** Hangul and the like take two places. */
const placesOf = (text: string) => text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0);

/** Each is as wide as its name and its values in `sample` need. */
export function valueColumns({ table, key }: RowPage, sample: TableCell[][]): Column<TableCell[]>[] {
  return table.columns.map(({ name, declared, type }, at) => {
    const texts = sample.map((row) => textOf(row[at] ?? { bytes: null }) || 'NULL   ');
    const places = Math.min(WIDEST, Math.max(placesOf(name) + 4, ...texts.map(placesOf)));
    return {
      id: columnId(name),
      header: (
        <span title={`${name} ${declared}`}>
          {key.includes(name) && <Mark icon={KeyRound} tone="dim" />}
          {name}
        </span>
      ),
      width: Math.ceil(places * CHARACTER_PIXELS) + 28,
      align: ['integer', 'decimal', 'float'].includes(type.kind) ? 'right' : undefined,
      cell: (row) => <CellValue cell={itemAt(row, at)} />,
    };
  });
}
