import { Modal, type ModalProps } from '@mantine/core';
import { useId, useLayoutEffect } from 'react';
import { create } from 'zustand';

/** The open dialogs, the topmost last. */
const useLayers = create<string[]>(() => []);

/** A modal that leaves Escape to any other that lies over it. */
export function Dialog({ closeOnEscape = true, ...props }: ModalProps) {
  const id = useId();
  const isTopmost = useLayers((layers) => layers.at(-1) === id);
  useLayoutEffect(() => {
    if (!props.opened) return;
    useLayers.setState((layers) => [...layers, id], true);
    // A moment later, or the Escape that closed this one would go on to close the one beneath.
    return () => void setTimeout(() => useLayers.setState((layers) => layers.toSpliced(layers.indexOf(id), 1), true));
  }, [id, props.opened]);
  return <Modal {...props} closeOnEscape={closeOnEscape && isTopmost} />;
}
