import { ActionIcon, Textarea, TextInput, Tooltip } from '@mantine/core';
import { type Bytes, escapeBytes, textOf, unescapeBytes, utf8 } from '../../../../shared/bytes.ts';
import classes from '../keys.module.css';
import { t } from '../text.ts';

/** Bytes as they are typed: as text, or with `redis-cli`'s escapes. */
export interface Typed {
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

interface Props {
  label: string;
  value: Typed;
  onChange(value: Typed): void;
  /** Names it for screen readers only. */
  bare?: boolean;
  multiline?: boolean;
  autofocus?: boolean;
}

export function BytesInput({ label, value, onChange, bare, multiline, autofocus }: Props) {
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
