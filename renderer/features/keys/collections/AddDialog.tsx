import { type ReactNode, useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { Edit } from '../../../../shared/keys/edits.ts';
import { BytesInput, bytesOf, NOTHING } from '../dialogs/BytesInput.tsx';
import { FormDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';

interface Props {
  title: string;
  /** The labels of the inputs that it has: a one-line name, a value, or both. */
  name?: string;
  value?: string;
  editOf(name: Bytes, value: Bytes): Edit;
  children?: ReactNode;
}

/** Adds one element to a collection. */
export function AddDialog({ title, name: nameLabel, value: valueLabel, editOf, children }: Props) {
  const [name, setName] = useState(NOTHING);
  const [value, setValue] = useState(NOTHING);
  return (
    <FormDialog title={title} act={title} onSubmit={() => makeEdit(editOf(bytesOf(name), bytesOf(value)))}>
      {nameLabel && <BytesInput autofocus label={nameLabel} value={name} onChange={setName} />}
      {valueLabel && (
        <BytesInput multiline autofocus={!nameLabel} label={valueLabel} value={value} onChange={setValue} />
      )}
      {children}
    </FormDialog>
  );
}
