import { Button, Group, Radio, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { create } from 'zustand';
import { isCacheOnly, type Side } from '../../../shared/settings/mapping.ts';
import { useAction } from '../../ui/calls.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { SideName } from '../../ui/marks.tsx';
import { ErrorNote, Hint } from '../../ui/states.tsx';
import classes from './mappings.module.css';
import { changeMapping, settingsOf } from './store.ts';
import { t } from './text.ts';

interface Props {
  value: Side | undefined;
  onChange(truth: Side | undefined): void;
  /** Whether "not sure yet" is an answer. */
  optional?: boolean;
  /** Redis cannot be the truth. */
  cacheOnly: boolean;
}

export function TruthChoice({ value, onChange, optional, cacheOnly }: Props) {
  const answers: (Side | 'none')[] = optional ? ['sql', 'redis', 'none'] : ['sql', 'redis'];
  return (
    <Radio.Group
      label={t('truth.label')}
      value={value ?? 'none'}
      onChange={(answer) => onChange(answer === 'sql' || answer === 'redis' ? answer : undefined)}
    >
      <Stack gap={4} mt={4}>
        {answers.map((answer) => (
          <Radio
            key={answer}
            value={answer}
            disabled={cacheOnly && answer === 'redis'}
            classNames={{ root: classes.answer, labelWrapper: 'fill' }}
            label={
              <>
                <Text fw={600}>{answer === 'none' ? t('truth.none') : <SideName side={answer} />}</Text>{' '}
                <Hint>{t(cacheOnly && answer === 'redis' ? 'truth.cacheOnly' : `truth.${answer}Hint`)}</Hint>
              </>
            }
          />
        ))}
      </Stack>
    </Radio.Group>
  );
}

/** Nothing is chosen at first, unless there is only one answer: a wrong guess here would destroy data. */
export function TruthDialog({ mapping, answer }: { mapping: string; answer(truth?: Side): void }) {
  const cacheOnly = isCacheOnly(settingsOf(mapping));
  const [truth, setTruth] = useState<Side | undefined>(cacheOnly ? 'sql' : undefined);
  const saving = useAction(
    async () => {
      await changeMapping(mapping, { truth });
      answer(truth);
    },
    { inline: true },
  );
  return (
    <Dialog opened onClose={() => answer()} title={t('truth.askTitle', { name: mapping })} size={480}>
      <Stack gap="sm">
        <Text c="dimmed">{t('truth.askBody')}</Text>
        <TruthChoice cacheOnly={cacheOnly} value={truth} onChange={setTruth} />
        <ErrorNote error={saving.error} />
        <Group justify="flex-end" gap="xs">
          <Button onClick={() => answer()}>{t('cancel')}</Button>
          <Button variant="filled" disabled={!truth} loading={saving.pending} onClick={() => saving.run()}>
            {t('truth.askAct')}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}

export const useTruthQuestion = create<{ question?: { mapping: string; answer(truth?: Side): void } }>(() => ({}));

/** The side that is the truth. If the mapping names none the user is asked, and undefined means that they declined. */
export async function ensureTruth(mapping: string): Promise<Side | undefined> {
  const known = settingsOf(mapping)?.truth;
  if (known) return known;
  const truth = await new Promise<Side | undefined>((answer) =>
    useTruthQuestion.setState({ question: { mapping, answer } }),
  );
  useTruthQuestion.setState({ question: undefined });
  return truth;
}
