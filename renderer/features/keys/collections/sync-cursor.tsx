import { Anchor } from '@mantine/core';
import { Check, Hourglass } from 'lucide-react';
import type { SetCursor } from '../../../../shared/engines.ts';
import { numberOfScore } from '../../../../shared/keys/scores.ts';
import type { Entry } from '../../../../shared/keys/values.ts';
import { navigate } from '../../../app/navigation.ts';
import type { Column } from '../../../ui/DataTable.tsx';
import { formatDuration } from '../../../ui/format.ts';
import { Mark } from '../../../ui/marks.tsx';
import { Note } from '../../../ui/states.tsx';
import classes from '../keys.module.css';
import { t } from '../text.ts';

/** How far the engine that follows this sorted set has come. */
export function CursorNote({ cursor: { mapping, score, pending: count, lagMs } }: { cursor: SetCursor }) {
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
export function cursorColumn(cursors: SetCursor[], rows: readonly Entry[]): Column<Entry> {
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
