// biome-ignore-all lint/a11y/useKeyWithClickEvents: the input handles the keys for the options

import { Box, Flex, Group, Kbd, Loader, Modal, TextInput, UnstyledButton } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type KeyboardEvent, useEffect, useId, useState } from 'react';
import type { Feature } from '../../app/features.ts';
import { ErrorNote } from '../../ui/states.tsx';
import { type Entry, useEntries } from './entries.tsx';
import classes from './palette.module.css';
import { t } from './text.ts';

const MOD = navigator.userAgent.includes('Mac') ? '⌘' : t('keys.ctrl');

const HINTS = [
  ['↑ ↓', 'move'],
  [t('keys.enter'), 'choose'],
  ['/', 'search'],
  [t('keys.space'), 'select'],
  [`${MOD} 1–8`, 'screens'],
] as const;

function Palette({ onChoose }: { onChoose(entry: Entry): void }) {
  const id = useId();
  const [typed, setTyped] = useState('');
  const [activeId, setActiveId] = useState<string>();
  const [entered, setEntered] = useState(false);
  const { entries, pending, error } = useEntries(typed.trim());
  const place = Math.max(
    0,
    entries.findIndex((entry) => entry.id === activeId),
  );
  const active = entries[place];

  // Enter, pressed while records are being looked up, waits for them: a quick typist gets what a slow one does.
  useEffect(() => {
    if (!entered || !active || (pending && activeId === undefined)) return;
    setEntered(false);
    onChoose(active);
  });

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const next = (place + step + entries.length) % entries.length;
      setActiveId(entries[next]?.id);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter') setEntered(true);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <TextInput
        data-autofocus
        autoFocus
        variant="unstyled"
        size="md"
        classNames={{ input: classes.input }}
        role="combobox"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={active && `${id}-${place}`}
        aria-label={t('label')}
        placeholder={t('open')}
        spellCheck={false}
        autoComplete="off"
        leftSection={pending ? <Loader size={14} color="gray" /> : <Search size={16} />}
        value={typed}
        onChange={(event) => {
          setTyped(event.target.value);
          setActiveId(undefined);
          setEntered(false);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={id} role="listbox" aria-label={t('results')} className={classes.list}>
        {entries.map(({ icon: Icon, ...entry }, index) => (
          <div
            key={entry.id}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === place}
            className={classes.option}
            onClick={() => onChoose(entry)}
          >
            <Flex component="span" flex="0 0 15px" c="dimmed">
              {Icon && <Icon size={15} />}
            </Flex>
            <span className="clip">{entry.label}</span>{' '}
            <Box component="span" flex="none" ml="auto" fz="xs" c="dimmed">
              {entry.detail}
            </Box>
          </div>
        ))}
      </div>
      <ErrorNote m={6} title={t('lookUpFailed')} error={error} />
      <Group gap="md" px={14} py="xs" fz="xs" c="dimmed">
        {HINTS.map(([keys, hint]) => (
          <span key={hint}>
            <Kbd size="xs">{keys}</Kbd> {t(`hints.${hint}`)}
          </span>
        ))}
      </Group>
    </>
  );
}

function PaletteButton() {
  const [opened, { open, close }] = useDisclosure();
  // Over another dialog it stays shut: going elsewhere would leave that one's work half done.
  useHotkeys([['mod+K', () => (opened || document.querySelector('[aria-modal="true"]') ? close() : open())]], [], true);

  function choose(entry: Entry) {
    close();
    entry.run();
  }

  return (
    <>
      <UnstyledButton className={classes.button} onClick={open}>
        <Search size={14} />
        <span className="clip">{t('open')}</span>
        <Kbd size="xs" ml="auto">{`${MOD} K`}</Kbd>
      </UnstyledButton>
      <Modal.Root
        opened={opened}
        onClose={close}
        size={620}
        yOffset="14vh"
        padding={0}
        radius={10}
        transitionProps={{ duration: 0 }}
      >
        <Modal.Overlay backgroundOpacity={0.45} />
        <Modal.Content aria-label={t('label')}>{opened && <Palette onChoose={choose} />}</Modal.Content>
      </Modal.Root>
    </>
  );
}

export const feature: Feature = { slots: { topBar: PaletteButton } };
