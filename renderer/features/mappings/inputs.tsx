import { ActionIcon, Button, Group, Input, Stack, UnstyledButton } from '@mantine/core';
import { ChevronDown, ChevronRight, Plus, X } from 'lucide-react';
import type { ReactNode, SyntheticEvent } from 'react';
import classes from './mappings.module.css';
import { t } from './text.ts';

export const CODE = { classNames: { input: 'mono' }, spellCheck: false, autoComplete: 'off' };

export function Disclosure(props: { open: boolean; onClick(event: SyntheticEvent): void; children: ReactNode }) {
  return (
    <UnstyledButton className={classes.more} aria-expanded={props.open} onClick={props.onClick}>
      {props.open ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
      {props.children}
    </UnstyledButton>
  );
}

interface Props<Entry> {
  label: string;
  description?: string;
  error?: string;
  addLabel: string;
  entries?: Entry[];
  blank: Entry;
  /** Undefined once the last is removed. */
  onChange(entries: Entry[] | undefined): void;
  children(entry: Entry, change: (entry: Entry) => void): ReactNode;
}

/** A list of settings, a line of inputs to each. */
export function EntryList<Entry>({ entries = [], blank, addLabel, onChange, children, ...wrapper }: Props<Entry>) {
  return (
    <Input.Wrapper {...wrapper} labelElement="div">
      <Stack gap={4} my={4} role="group" aria-label={wrapper.label}>
        {entries.map((entry, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: every part of an entry changes as it is typed
          <Group key={place} gap={4} wrap="nowrap">
            {children(entry, (changed) => onChange(entries.with(place, changed)))}
            <ActionIcon
              aria-label={t('removeLine')}
              onClick={() => onChange(entries.length > 1 ? entries.toSpliced(place, 1) : undefined)}
            >
              <X size={14} />
            </ActionIcon>
          </Group>
        ))}
        <Button mr="auto" leftSection={<Plus size={14} />} onClick={() => onChange([...entries, blank])}>
          {addLabel}
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
