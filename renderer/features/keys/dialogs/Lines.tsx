import { Button, CloseButton, Group, Stack } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { t } from '../text.ts';
import { BytesInput, bytesOf, NOTHING, type Typed } from './BytesInput.tsx';

export type Line = [Typed, Typed];

export const BLANK: Line = [NOTHING, NOTHING];

/** Blank lines are left out, unless there is no other. */
export function pairsOf(lines: Line[]): [Bytes, Bytes][] {
  const filled = lines.filter((line) => line.some(({ text }) => text !== ''));
  return (filled.length > 0 ? filled : [BLANK]).map(([first, second]) => [bytesOf(first), bytesOf(second)]);
}

interface Props {
  /** One or two columns. */
  names: string[];
  lines: Line[];
  onChange(lines: Line[]): void;
  autofocus?: boolean;
}

/** A growing list of values, or of pairs of them. */
export function Lines({ names, lines, onChange, autofocus }: Props) {
  return (
    <Stack gap={6}>
      {lines.map((line, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line is nothing but its place and its text
        <Group key={at} gap={6} wrap="nowrap" align="flex-start">
          {names.map((name, column) => (
            <BytesInput
              key={name}
              bare
              autofocus={autofocus && at + column === 0}
              multiline={name === t('entries.value')}
              label={t('form.numbered', { name, number: at + 1 })}
              value={line[column] ?? NOTHING}
              onChange={(typed) => onChange(lines.with(at, column === 0 ? [typed, line[1]] : [line[0], typed]))}
            />
          ))}
          <CloseButton
            aria-label={t('form.removeLine', { number: at + 1 })}
            disabled={lines.length === 1}
            onClick={() => onChange(lines.toSpliced(at, 1))}
          />
        </Group>
      ))}
      <Button
        leftSection={<Plus size={14} />}
        style={{ alignSelf: 'flex-start' }}
        onClick={() => onChange([...lines, BLANK])}
      >
        {t('form.addLine')}
      </Button>
    </Stack>
  );
}
