import { ActionIcon, CloseButton, Group, Stack, Textarea, TextInput, Tooltip } from '@mantine/core';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { type Bytes, escapeBytes, textOf, unescapeBytes, utf8 } from '../../../../shared/bytes.ts';
import { IconTextButton } from '../../../ui/buttons.tsx';
import classes from '../keys.module.css';
import { t } from '../text.ts';
import { FormDialog } from './Dialog.tsx';

/** Bytes as they are typed: as text, or with `redis-cli`'s escapes. */
interface Typed {
  text: string;
  escaped?: boolean;
}

export const NOTHING: Typed = { text: '' };

export const bytesOf = ({ text, escaped }: Typed): Bytes => (escaped ? unescapeBytes(text) : utf8(text));

/** Inputs drop line breaks and hide other controls, so bytes with any of those are escaped. */
export function typedOf(bytes: Bytes): Typed {
  const text = textOf(bytes);
  return text === undefined || /\p{Cc}/u.test(text) ? { text: escapeBytes(bytes), escaped: true } : { text };
}

interface BytesInputProps {
  label: string;
  value: Typed;
  onChange(value: Typed): void;
  /** Names it for screen readers only. */
  bare?: boolean;
  multiline?: boolean;
  autofocus?: boolean;
}

export function BytesInput({ label, value, onChange, bare, multiline, autofocus }: BytesInputProps) {
  const hint = t('form.escapes');
  const props = {
    ...(bare ? { 'aria-label': label, placeholder: label, flex: 1 } : { label }),
    value: value.text,
    spellCheck: false,
    classNames: { input: 'mono' },
    'data-autofocus': autofocus || undefined,
    onChange: (event: { currentTarget: { value: string } }) => onChange({ ...value, text: event.currentTarget.value }),
    rightSection: (
      <Tooltip label={hint}>
        <ActionIcon
          size="sm"
          className={classes.escapes}
          aria-label={hint}
          aria-pressed={value.escaped === true}
          onClick={() => onChange({ ...value, escaped: !value.escaped })}
        >
          \x
        </ActionIcon>
      </Tooltip>
    ),
  };
  return multiline ? <Textarea autosize minRows={bare ? 1 : 4} maxRows={12} {...props} /> : <TextInput {...props} />;
}

type Line = [Typed, Typed];

export const BLANK: Line = [NOTHING, NOTHING];

/** Blank lines are left out, unless there is no other. */
export function pairsOf(lines: Line[]): [Bytes, Bytes][] {
  const filled = lines.filter((line) => line.some(({ text }) => text !== ''));
  return (filled.length > 0 ? filled : [BLANK]).map(([first, second]) => [bytesOf(first), bytesOf(second)]);
}

interface LinesProps {
  /** One or two columns. */
  names: string[];
  lines: Line[];
  onChange(lines: Line[]): void;
  autofocus?: boolean;
}

/** A growing list of values, or of pairs of them. */
export function Lines({ names, lines, onChange, autofocus }: LinesProps) {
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
      <IconTextButton
        icon={Plus}
        label={t('form.addLine')}
        style={{ alignSelf: 'flex-start' }}
        onClick={() => onChange([...lines, BLANK])}
      />
    </Stack>
  );
}

interface Props {
  act: string;
  /** The name as it is now. */
  name: Bytes;
  onSubmit(name: Bytes): unknown;
}

export function NameDialog({ act, name, onSubmit }: Props) {
  const [typed, setTyped] = useState(typedOf(name));
  const unfit = typed.text === '' || bytesOf(typed) === name;
  return (
    <FormDialog title={act} act={act} disabled={unfit} onSubmit={() => onSubmit(bytesOf(typed))}>
      <BytesInput autofocus label={t('form.newName')} value={typed} onChange={setTyped} />
    </FormDialog>
  );
}
