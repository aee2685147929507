import { Stack } from '@mantine/core';
import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Bytes, joinBytes, showBytes } from '../../../../shared/bytes.ts';
import type { Edit } from '../../../../shared/keys/edits.ts';
import type { Cell, Entry, Place } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { confirm } from '../../../ui/confirm.tsx';
import { Value } from '../../../ui/Value.tsx';
import { BytesInput, bytesOf, NOTHING } from '../dialogs/BytesInput.tsx';
import { closeDialog, FormDialog, KeyDialog, openDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';
import classes from '../keys.module.css';
import { CellText } from '../parts.tsx';
import { t } from '../text.ts';
import { draftId } from '../value/drafts.ts';
import { PlacedValue, ValueEditor } from '../value/ValueEditor.tsx';
import type { RowAction } from './EntryTable.tsx';

export const opening = (run: (entry: Entry) => unknown): RowAction<Entry> => ({
  label: t('entries.open'),
  icon: Pencil,
  key: 'Enter',
  reads: true,
  run,
});

export const removing = <Row,>(run: (row: Row) => unknown): RowAction<Row> => ({
  label: t('entries.remove'),
  icon: Trash2,
  key: 'Delete',
  run,
});

export async function askToRemove(name: Cell, value: string | undefined, edit: Edit): Promise<void> {
  const body = (
    <Stack gap={4}>
      <CellText cell={name} />
      {value !== undefined && <Value value={value} wrap limit={400} />}
    </Stack>
  );
  if (await confirm({ title: t('entries.removeTitle'), body, act: t('entries.remove'), danger: true }))
    await makeEdit(edit);
}

/** The table shows only the start of a value. This asks about the whole of it, and removes nothing else. */
export async function askToRemoveValue(name: Cell, place: Place, editOf: (before: Bytes) => Edit): Promise<void> {
  const pieces: Bytes[] = [];
  for await (const piece of await api.keys.download(place)) pieces.push(atob(piece) as Bytes);
  await askToRemove(name, showBytes(pieces[0] ?? joinBytes()), editOf(joinBytes(...pieces)));
}

const saving = (editOf: (before: Bytes, value: Bytes) => Edit) => async (before: Bytes, value: Bytes) => {
  const saved = await makeEdit(editOf(before, value));
  if (saved) closeDialog();
  return saved;
};

function showEditor(title: ReactNode, editor: ReactNode): void {
  openDialog(
    <KeyDialog title={title} size="xl">
      <div className={classes.dialogEditor}>{editor}</div>
    </KeyDialog>,
  );
}

type EditOf = (before: Bytes, value: Bytes) => Edit;

export function editValue(
  title: ReactNode,
  entry: Entry,
  place: Place,
  decoder: string | undefined,
  editOf: EditOf,
): void {
  showEditor(
    title,
    <PlacedValue autofocus id={draftId(place.key, entry.id)} place={place} decoder={decoder} onSave={saving(editOf)} />,
  );
}

export function editMember(
  key: Bytes,
  { id }: Entry,
  decoder: string | undefined,
  kind: 'renameMember' | 'renameScored',
): void {
  const onSave = saving((member, to) => ({ kind, key, member, to }));
  showEditor(
    t('entries.member'),
    <ValueEditor
      autofocus
      id={draftId(key, id)}
      stored={{ bytes: id, size: id.length }}
      decoder={decoder}
      onSave={onSave}
    />,
  );
}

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
