import { Radio, Stack, Text } from '@mantine/core';
import type { Side } from '../../../shared/settings/mapping.ts';
import { SideName } from '../../ui/marks.tsx';
import classes from './mappings.module.css';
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
                <Text fz="xs" c="dimmed">
                  {t(cacheOnly && answer === 'redis' ? 'truth.cacheOnly' : `truth.${answer}Hint`)}
                </Text>
              </>
            }
          />
        ))}
      </Stack>
    </Radio.Group>
  );
}
