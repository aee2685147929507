import { partsOf } from '../../../shared/not-compared.ts';
import { formatList } from '../../ui/format.ts';
import { t } from './text.ts';

/** Says in words what a comparison did not check, naming at most `most` paths of each kind. Empty if it checked all. */
export function notComparedText(paths: string[], most = Number.POSITIVE_INFINITY): string {
  const { fields, lists, isList } = partsOf(paths);
  const named = (all: string[]) =>
    formatList(all.length > most ? [...all.slice(0, most), t('patterns.more', { count: all.length - most })] : all);
  return [
    fields.length > 0 && t('notCompared.fields', { paths: named(fields) }),
    lists.length > 0 && t('notCompared.lists', { paths: named(lists) }),
    isList && t('notCompared.list'),
  ]
    .filter(Boolean)
    .join(' ');
}
