import { Box, Stack } from '@mantine/core';
import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Bytes, joinBytes, showBytes } from '../../../../shared/bytes.ts';
import type { Edit, EditOf } from '../../../../shared/keys/edits.ts';
import type { Cell, Entry, Place } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { confirm } from '../../../ui/confirm.tsx';
import { Value } from '../../../ui/Value.tsx';
import { BytesInput, bytesOf, NOTHING } from '../dialogs/BytesInput.tsx';
import { closeDialog, FormDialog, KeyDialog, openDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';
import { CellText } from '../parts.tsx';
import { t } from '../text.ts';
import { draftId } from '../value/drafts.ts';
import { PlacedValue, ValueEditor } from '../value/ValueEditor.tsx';
import type { RowAction } from './EntryTable.tsx';

/** An edit that still lacks its values. */
type Begun<Kind extends Edit['kind']> = { [K in Kind]: Omit<EditOf<K>, 'before' | 'value'> }[Kind];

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
export async function askToRemoveValue(
  name: Cell,
  place: Place,
  edit: Begun<'removeField' | 'removeItem'>,
): Promise<void> {
  const pieces: Bytes[] = [];
  for await (const piece of await api.keys.download(place)) pieces.push(atob(piece) as Bytes);
  await askToRemove(name, showBytes(pieces[0] ?? joinBytes()), { ...edit, before: joinBytes(...pieces) });
}

const saving = (editOf: (before: Bytes, value: Bytes) => Edit) => async (before: Bytes, value: Bytes) => {
  const saved = await makeEdit(editOf(before, value));
  if (saved) closeDialog();
  return saved;
};

export const ValueDialog = ({ title, children }: { title: ReactNode; children: ReactNode }) => (
  <KeyDialog title={title} size="xl">
    <Box className="fill" flex="none" h="min(60vh, 520px)" m="0 -12px -12px -16px">
      {children}
    </Box>
  </KeyDialog>
);

export function editValue(
  title: ReactNode,
  entry: Entry,
  place: Place,
  decoder: string | undefined,
  edit: Begun<'setField' | 'setItem'>,
): void {
  const onSave = saving((before, value) => ({ ...edit, before, value }));
  openDialog(
    <ValueDialog title={title}>
      <PlacedValue autofocus id={draftId(place.key, entry.id)} place={place} decoder={decoder} onSave={onSave} />
    </ValueDialog>,
  );
}

export function editMember(
  key: Bytes,
  { id }: Entry,
  decoder: string | undefined,
  kind: 'renameMember' | 'renameScored',
): void {
  const onSave = saving((member, to) => ({ kind, key, member, to }));
  const stored = { bytes: id, size: id.length };
  openDialog(
    <ValueDialog title={t('entries.member')}>
      <ValueEditor autofocus id={draftId(key, id)} stored={stored} decoder={decoder} onSave={onSave} />
    </ValueDialog>,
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
