import { Group } from '@mantine/core';
import { CircleAlert, SkipForward } from 'lucide-react';
import { useState } from 'react';
import { ACTIONS, KEY_ACTS, type PlanSummary, type Problem } from '../../../shared/changes.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { formatList } from '../../ui/format.ts';
import { Mark, SideName } from '../../ui/marks.tsx';
import type { RowSource } from '../../ui/paged-rows.ts';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { RecordName } from '../../ui/Value.tsx';
import { t } from './text.ts';

/** The servers that a plan or a run writes to. */
export function Targets({ targets }: Pick<PlanSummary, 'targets'>) {
  return (
    <Group gap="sm" c="var(--kr-text)">
      {targets.map(({ side, server }) => (
        <span key={side}>
          <SideName side={side} /> <span className="mono">{server}</span>
        </span>
      ))}
    </Group>
  );
}

/** "Evict 41 keys and write 2 keys". `members` says that the records are fields or members, not whole keys. */
export function nameActs(counts: PlanSummary['acts'], members: boolean): string {
  const names = [...KEY_ACTS, ...ACTIONS].flatMap((act) => {
    const count = counts[act];
    const name = members && (act === 'evict' || act === 'write') ? (`${act}Member` as const) : act;
    return count ? [t(`acts.${name}`, { count })] : [];
  });
  return formatList(names).replace(/^./, (first) => first.toUpperCase());
}

const MARKS = { skipped: { icon: SkipForward, tone: 'warn' }, failed: { icon: CircleAlert, tone: 'danger' } } as const;

const columns: Column<Problem>[] = [
  {
    id: 'outcome',
    header: t('columns.outcome'),
    width: 92,
    cell: ({ outcome }) => <Mark {...MARKS[outcome]}>{t(`outcomes.${outcome}`)}</Mark>,
  },
  { id: 'key', header: t('columns.key'), cell: ({ key, member }) => <RecordName name={key} member={member} /> },
  { id: 'reason', header: t('columns.reason'), width: '2.5fr', cell: ({ reason }) => translated(reason) },
];

/** Records that are left as they are, above the whole reason for the chosen one. */
export function ProblemList({ problems }: { problems: RowSource<Problem> }) {
  const [chosen, setChosen] = useState<Problem>();
  const shown = chosen ?? problems.at(0);
  return (
    <>
      <DataTable
        name="problems"
        label={t('leftAlone')}
        columns={columns}
        rows={problems}
        rowId={(_, index) => String(index)}
        onActivate={setChosen}
      />
      {shown && (
        <Note m="sm" title={shown.key}>
          {translated(shown.reason)}
        </Note>
      )}
    </>
  );
}
