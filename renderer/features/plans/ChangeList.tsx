import { Text } from '@mantine/core';
import { type LucideIcon, Minus, Pencil, Plus, TextCursorInput, Timer, TimerOff, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Act, ChangeView, PlanSummary } from '../../../shared/changes.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import fields from '../../ui/fields.module.css';
import { formatTtl } from '../../ui/format.ts';
import { Mark, type Tone } from '../../ui/marks.tsx';
import type { RowSource } from '../../ui/paged-rows.ts';
import { translated } from '../../ui/translated.ts';
import { Placeholder, RecordName, Value } from '../../ui/Value.tsx';
import classes from './plans.module.css';
import { t } from './text.ts';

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

const linesOf = ({ fields }: ChangeView) =>
  fields.map(({ name, before, after }) => ({
    name: translated(name),
    before: before && translated(before),
    after: after && translated(after),
  }));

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

const changeColumns: Column<ChangeView>[] = [
  {
    id: 'action',
    header: t('columns.action'),
    width: 96,
    cell: (change) => <Mark {...MARKS[actOf(change)]}>{t(`actions.${actOf(change)}`)}</Mark>,
  },
  {
    id: 'key',
    header: t('columns.key'),
    width: '1.6fr',
    cell: (change) => (
      <span data-two-cells={!leadField(change) || undefined}>
        <RecordName name={change.key} member={change.member} />
      </span>
    ),
  },
  {
    id: 'field',
    header: t('columns.field'),
    width: '0.9fr',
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
  { id: 'before', header: t('columns.before'), width: '1.3fr', cell: (change) => summarize(change, 'before') },
  { id: 'after', header: t('columns.after'), width: '1.3fr', cell: (change) => summarize(change, 'after') },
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

const idOf = ({ action, mapping, key, member }: ChangeView) => JSON.stringify([action, mapping, key, member]);

interface Props {
  changes: RowSource<ChangeView>;
  targets: PlanSummary['targets'];
  empty?: ReactNode;
}

/** Changes, planned or made, above every field of the chosen one. */
export function ChangeList({ changes, targets, empty }: Props) {
  const inRedis = targets.some(({ side }) => side === 'redis');
  const columns = useMemo(() => changeColumns.filter(({ id }) => inRedis || id !== 'ttl'), [inRedis]);
  const [chosen, setChosen] = useState<ChangeView>();
  const shown = chosen ?? changes.at(0);
  return (
    <>
      <DataTable
        name="changes"
        label={t('changes')}
        columns={columns}
        rows={changes}
        rowId={idOf}
        activeId={shown ? idOf(shown) : null}
        onActivate={setChosen}
        empty={empty}
      />
      {shown && shown.fields.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
        <section className={classes.detail} aria-label={t('detail')} tabIndex={0}>
          <table className={fields.fields}>
            <thead>
              <tr>
                <th className={classes.subject}>
                  <RecordName name={shown.key} member={shown.member} />
                </th>
                <th>{t('columns.before')}</th>
                <th>{t('columns.after')}</th>
              </tr>
            </thead>
            <tbody>
              {linesOf(shown).map(({ name, before, after }) => (
                <tr key={name}>
                  <td>{name && <Value value={name} wrap />}</td>
                  <td>
                    <Value value={before} against={after} wrap />
                  </td>
                  <td>
                    <Value value={after} against={before} wrap />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  );
}
