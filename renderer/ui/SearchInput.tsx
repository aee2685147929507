import { CloseButton, Kbd, TextInput, type TextInputProps } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { useRef } from 'react';
import { t } from './text.ts';

interface Props extends Omit<TextInputProps, 'value' | 'onChange' | 'label'> {
  label: string;
  value: string;
  onChange(value: string): void;
  /** Whether `/` focuses it. Only one on a screen should have that. */
  slash?: boolean;
}

export function SearchInput({ label, value, onChange, slash = true, onKeyDown, ...rest }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const focus = () => document.querySelector('[aria-modal="true"]') || input.current?.select();
  useHotkeys(
    slash
      ? [
          ['/', focus],
          ['shift+/', focus],
        ]
      : [],
  );
  const clear = <CloseButton size="sm" aria-label={t('clear')} onClick={() => onChange('')} />;
  return (
    <TextInput
      ref={input}
      role="searchbox"
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
      onKeyDown={(event) => (event.key === 'Escape' ? onChange('') : onKeyDown?.(event))}
      leftSection={<Search size={14} />}
      rightSection={value ? clear : slash && <Kbd size="xs">/</Kbd>}
      {...rest}
    />
  );
}
