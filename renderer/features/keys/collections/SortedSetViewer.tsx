import { Anchor, Button, Group, TextInput } from '@mantine/core';
import { Check, Hourglass, TextCursorInput } from 'lucide-react';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { SetCursor } from '../../../../shared/engines.ts';
import { numberOfScore, scoreDigits, timeUnitOf } from '../../../../shared/keys/scores.ts';
import type { Entry } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { navigate } from '../../../app/navigation.ts';
import { useStream } from '../../../ui/calls.ts';
import type { Column } from '../../../ui/DataTable.tsx';
import { formatDuration } from '../../../ui/format.ts';
import { Mark } from '../../../ui/marks.tsx';
import { ErrorNote, Hint, Note } from '../../../ui/states.tsx';
import { FormDialog, openDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';
import classes from '../keys.module.css';
import { CellText, type ViewerProps } from '../parts.tsx';
import { t } from '../text.ts';
import { AddDialog, askToRemove, editMember, opening, removing } from './actions.tsx';
import { EntryTable, type RowAction } from './EntryTable.tsx';
import { dateOfScore, nameCell, useCollection, useRange } from './use-collection.tsx';

interface Props {
  name: Bytes;
  /** Units per second, if the set's scores are times. */
  unit?: number;
  /** Without it, a member is added. */
  entry?: Entry;
}

function ScoreDialog({ name: key, unit, entry }: Props) {
  const [score, setScore] = useState(scoreDigits(entry?.score ?? ''));
  const date = dateOfScore(score);
  const input = (
    <>
      <Group gap="xs" align="flex-end">
        <TextInput
          flex={1}
          data-autofocus={entry && true}
          label={t('entries.score')}
          classNames={{ input: 'mono' }}
          value={score}
          onChange={(event) => setScore(event.currentTarget.value)}
        />
        {unit && (
          <Button onClick={() => setScore(String(Math.floor((Date.now() / 1000) * unit)))}>{t('entries.now')}</Button>
        )}
      </Group>
      {date && <Hint>{date}</Hint>}
    </>
  );
  if (!entry) {
    return (
      <AddDialog
        title={t('entries.addMember')}
        name={t('entries.member')}
        editOf={(member) => ({ kind: 'setScore', key, member, before: null, score })}
      >
        {input}
      </AddDialog>
    );
  }
  const save = () => makeEdit({ kind: 'setScore', key, member: entry.id, before: entry.score ?? null, score });
  return (
    <FormDialog title={<CellText cell={entry.name} />} act={t('value.save')} onSubmit={save}>
      {input}
    </FormDialog>
  );
}

/** How far the engine that follows this sorted set has come. */
function CursorNote({ cursor: { mapping, score, pending: count, lagMs } }: { cursor: SetCursor }) {
  const state = score === undefined ? 'never' : count > 0 ? 'behind' : 'caughtUp';
  const link = (
    <Anchor component="button" fz="xs" onClick={() => navigate('sync', { mapping })}>
      {t('cursor.open')}
    </Anchor>
  );
  return (
    <Note ml="md" mr="sm" mb="xs" tone={state === 'caughtUp' ? 'ok' : 'dim'} action={link}>
      {t(`cursor.${state}`, { mapping, count, lag: formatDuration(lagMs) })}
    </Note>
  );
}

/** Marks each entry as saved or pending, and draws the cursor as a line where the one turns into the other. */
function cursorColumn(cursors: SetCursor[], rows: readonly Entry[]): Column<Entry> {
  const savedUpTo = Math.min(...cursors.map(({ score = '-inf' }) => numberOfScore(score)));
  const isSaved = ({ score = 'inf' }: Entry) => numberOfScore(score) <= savedUpTo;
  return {
    id: 'cursor',
    header: t('cursor.column'),
    width: 86,
    cell(entry, index) {
      const above = rows[index - 1];
      const saved = isSaved(entry);
      return (
        <span className={above && isSaved(above) !== saved ? classes.cursorLine : undefined}>
          <Mark icon={saved ? Check : Hourglass} tone={saved ? 'ok' : 'warn'}>
            {t(saved ? 'cursor.saved' : 'cursor.pending')}
          </Mark>
        </span>
      );
    },
  };
}

/** The unit of most scores, if most are times. */
function commonUnit(rows: readonly Entry[]): number | undefined {
  const units = rows.flatMap(({ score = '' }) => timeUnitOf(score) ?? []).sort((a, b) => a - b);
  return units.length > rows.length / 2 ? units[units.length >> 1] : undefined;
}

export function SortedSetViewer(props: ViewerProps) {
  const { name: key, member, onPick } = props;
  // Decided once, from the first page, so that a filter does not change what its own inputs mean.
  const [scores, setScores] = useState<{ unit?: number }>();
  const unit = scores?.unit;
  const { range, inputs } = useRange(unit);
  const { table, toolbar, decoder } = useCollection('zset', props, range);
  const { rows } = table.pages;
  if (!scores && rows.length > 0) setScores({ unit: commonUnit(rows) });
  const { data: cursors = [], error } = useStream((signal) => api.sync.cursors({ key }, { signal }), []);

  const editScore = opening((entry) => openDialog(<ScoreDialog name={key} unit={unit} entry={entry} />));
  const rename: RowAction<Entry> = {
    label: t('entries.openMember'),
    icon: TextCursorInput,
    key: 'F2',
    reads: true,
    run: (entry) => editMember(key, entry, decoder, 'renameScored'),
  };
  const remove = removing(({ id, name, score = '' }: Entry) =>
    askToRemove(name, score, { kind: 'removeScored', key, member: id, before: score }),
  );

  const longest = rows.reduce((most, { score = '' }) => Math.max(most, scoreDigits(score).length), 8);
  const dates: Column<Entry>[] = rows.some(({ score = '' }) => timeUnitOf(score))
    ? [{ id: 'date', header: t('entries.date'), width: 160, cell: ({ score }) => dateOfScore(score) }]
    : [];
  const columns: Column<Entry>[] = [
    { id: 'member', header: t('entries.member'), cell: nameCell },
    {
      id: 'score',
      header: t('entries.score'),
      width: Math.ceil(longest * 7.3) + 14,
      align: 'right',
      cell: ({ score = '' }) => <span className="mono">{scoreDigits(score)}</span>,
    },
    ...dates,
    ...(cursors.length > 0 ? [cursorColumn(cursors, rows)] : []),
  ];
  return (
    <>
      {toolbar(t('entries.addMember'), <ScoreDialog name={key} unit={unit} />)}
      {inputs}
      <ErrorNote ml="md" mr="sm" mb="xs" error={error} />
      {cursors.map((cursor) => (
        <CursorNote key={cursor.mapping} cursor={cursor} />
      ))}
      <EntryTable
        {...table}
        columns={columns}
        actions={[{ ...editScore, label: t('entries.editScore'), reads: false }, rename, remove]}
        activeId={member}
        onActivate={({ id }) => onPick(id)}
      />
    </>
  );
}
