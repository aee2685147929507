import { Kbd, Modal, UnstyledButton } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import type { Entry } from './entries.tsx';
import { MOD, Palette } from './Palette.tsx';
import classes from './palette.module.css';
import { t } from './text.ts';

export function PaletteButton() {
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
