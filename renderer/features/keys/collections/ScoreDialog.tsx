import { Button, Group, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { scoreDigits, timeOfScore } from '../../../../shared/keys/scores.ts';
import type { Entry } from '../../../../shared/keys/values.ts';
import { formatDateTime } from '../../../ui/format.ts';
import { FormDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';
import { CellText } from '../parts.tsx';
import { t } from '../text.ts';
import { AddDialog } from './AddDialog.tsx';

interface Props {
  name: Bytes;
  /** Units per second, if the set's scores are times. */
  unit?: number;
  /** Without it, a member is added. */
  entry?: Entry;
}

export function ScoreDialog({ name: key, unit, entry }: Props) {
  const [score, setScore] = useState(scoreDigits(entry?.score ?? ''));
  const time = timeOfScore(score);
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
      {time && (
        <Text fz="xs" c="dimmed">
          {formatDateTime(time)}
        </Text>
      )}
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
