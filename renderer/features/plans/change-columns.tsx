import { Text } from '@mantine/core';
import { type LucideIcon, Minus, Pencil, Plus, TextCursorInput, Timer, TimerOff, Trash2 } from 'lucide-react';
import type { Act, ChangeView } from '../../../shared/changes.ts';
import type { Column } from '../../ui/DataTable.tsx';
import { formatTtl } from '../../ui/format.ts';
import { Mark, type Tone } from '../../ui/marks.tsx';
import { RecordName } from '../../ui/RecordName.tsx';
import { Placeholder, Value } from '../../ui/Value.tsx';
import { t } from './text.ts';
import { linesOf } from './worded-lines.ts';

const MARKS: Record<Act, { icon: LucideIcon; tone: Tone }> = {
  evict: { icon: Minus, tone: 'redis' },
  write: { icon: Pencil, tone: 'redis' },
  remove: { icon: Trash2, tone: 'redis' },
  create: { icon: Plus, tone: 'redis' },
  rename: { icon: TextCursorInput, tone: 'redis' },
  expire: { icon: Timer, tone: 'redis' },
  persist: { icon: TimerOff, tone: 'redis' },
  insert: { icon: Plus, tone: 'sql' },
  update: { icon: Pencil, tone: 'sql' },
  delete: { icon: Trash2, tone: 'sql' },
};

const actOf = ({ act, action }: ChangeView) => act ?? action;
const removes = (change: ChangeView) => ['evict', 'remove', 'delete'].includes(actOf(change));
const createsKey = (change: ChangeView) =>
  ['write', 'create'].includes(actOf(change)) && change.ttl !== undefined && change.ttl.before === undefined;

/** The field that stands for a change in its row. A whole record that comes or goes has none. */
const leadField = (change: ChangeView) =>
  change.fields.length > 1 && (removes(change) || createsKey(change) || change.action === 'insert')
    ? undefined
    : linesOf(change)[0];

function summarize(change: ChangeView, when: 'before' | 'after') {
  if (when === 'after' && removes(change)) return <Placeholder>{t('removed')}</Placeholder>;
  if (when === 'before' && createsKey(change)) return <Placeholder>{t('noKey')}</Placeholder>;
  if (when === 'before' && change.action === 'insert') return <Placeholder>{t('noRow')}</Placeholder>;
  const field = leadField(change);
  if (field) return <Value value={field[when]} against={when === 'before' ? field.after : field.before} />;
  return change.fields.length > 0 && <Placeholder>{t('fields', { count: change.fields.length })}</Placeholder>;
}

function ttlEffect({ ttl }: ChangeView): string {
  if (!ttl) return '';
  const [before, after] = [formatTtl(ttl.before), formatTtl(ttl.after)];
  if (!before || !after) return before || after;
  return ttl.before === ttl.after ? t('ttlKept', { ttl: before }) : `${before} → ${after}`;
}

export const changeColumns: Column<ChangeView>[] = [
  {
    id: 'action',
    header: t('columns.action'),
    width: 96,
    cell: (change) => <Mark {...MARKS[actOf(change)]}>{t(`actions.${actOf(change)}`)}</Mark>,
  },
  {
    id: 'key',
    header: t('columns.key'),
    width: '1.7fr',
    cell: ({ key, member }) => <RecordName name={key} member={member} />,
  },
  {
    id: 'field',
    header: t('columns.field'),
    width: '1fr',
    cell(change) {
      const field = leadField(change);
      if (!field) return null;
      return (
        <>
          {field.name && <Value value={field.name} />}
          {change.fields.length > 1 && <Text span c="dimmed" fz="xs">{` +${change.fields.length - 1}`}</Text>}
        </>
      );
    },
  },
  { id: 'before', header: t('columns.before'), cell: (change) => summarize(change, 'before') },
  { id: 'after', header: t('columns.after'), cell: (change) => summarize(change, 'after') },
  {
    id: 'ttl',
    header: t('columns.ttl'),
    width: 104,
    cell: (change) => (
      <Text span c="dimmed">
        {ttlEffect(change)}
      </Text>
    ),
  },
];
