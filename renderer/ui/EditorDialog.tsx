import type { ModalProps } from '@mantine/core';
import { Dialog } from './Dialog.tsx';
import { askToDiscard, useUnsaved } from './unsaved.ts';

/** An open dialog that holds input. A click outside never closes it; Escape and × ask first while it is `unsaved`. */
export function EditorDialog({ unsaved, onClose, ...props }: Omit<ModalProps, 'opened'> & { unsaved: boolean }) {
  useUnsaved(unsaved);
  async function close() {
    if (!unsaved || (await askToDiscard())) onClose();
  }
  return <Dialog opened closeOnClickOutside={false} onClose={close} {...props} />;
}
