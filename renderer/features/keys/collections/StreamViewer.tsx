import { SegmentedControl, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Eye } from 'lucide-react';
import { useState } from 'react';
import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import type { Entry } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { useCall } from '../../../ui/calls.ts';
import { EmptyState, ErrorNote } from '../../../ui/states.tsx';
import { Value } from '../../../ui/Value.tsx';
import { BLANK, Lines, pairsOf } from '../dialogs/BytesInput.tsx';
import { FormDialog, openDialog } from '../dialogs/Dialog.tsx';
import { makeEdit } from '../edit.tsx';
import type { ViewerProps } from '../parts.tsx';
import { Toolbar } from '../parts.tsx';
import { t } from '../text.ts';
import { ValueEditor } from '../value/ValueEditor.tsx';
import { askToRemove, opening, removing, ValueDialog } from './actions.tsx';
import { EntryTable } from './EntryTable.tsx';
import { StreamGroups } from './StreamGroups.tsx';
import { dateOfScore, nameCell, useCollection, useRange, valueColumn } from './use-collection.tsx';

function AddEntry({ name: key }: { name: Bytes }) {
  const [id, setId] = useInputState('');
  const [lines, setLines] = useState([BLANK]);
  const add = () => makeEdit({ kind: 'addEntry', key, id: id.trim() || undefined, pairs: pairsOf(lines) });
  return (
    <FormDialog title={t('entries.addEntry')} size="lg" act={t('entries.addEntry')} onSubmit={add}>
      <Lines autofocus names={[t('entries.field'), t('entries.value')]} lines={lines} onChange={setLines} />
      <TextInput label={t('entries.id')} placeholder={t('entries.autoId')} value={id} onChange={setId} />
    </FormDialog>
  );
}

/** Redis has no way to change an entry, so its fields are only shown. */
function EntryFields({ name: key, id, decoder }: { name: Bytes; id: string; decoder?: string }) {
  const { data: pairs, error } = useCall((signal) => api.keys.streamEntry({ key, id }, { signal }), []);
  const [picked, setPicked] = useState('0');
  const rows = (pairs ?? []).map(([field, value], at) => ({ id: String(at), field, value }));
  const value = rows[Number(picked)]?.value;
  const columns = (['field', 'value'] as const).map((part) => ({
    id: part,
    header: t(`entries.${part}`),
    cell: (row: (typeof rows)[number]) => <Value value={showBytes(row[part])} />,
  }));
  return (
    <ValueDialog title={id}>
      <ErrorNote error={error} ml="md" mr="sm" />
      <EntryTable
        name="entry"
        label={t('entries.fields')}
        pages={{ rows, loading: pairs === undefined && !error }}
        columns={columns}
        actions={[]}
        activeId={picked}
        onActivate={(row) => setPicked(row.id)}
        empty={<EmptyState title={t('value.gone')} />}
      />
      {value !== undefined && (
        <ValueEditor key={picked} id="" stored={{ bytes: value, size: value.length }} decoder={decoder} />
      )}
    </ValueDialog>
  );
}

function Entries(props: ViewerProps) {
  const key = props.name;
  const { range, inputs } = useRange(1000);
  const { table, toolbar, decoder } = useCollection('stream', props, range);
  const open = opening(({ id }) => openDialog(<EntryFields name={key} id={id} decoder={decoder} />));
  const remove = removing(({ id, name, value }: Entry) =>
    askToRemove(name, value?.text, { kind: 'removeEntry', key, id }),
  );
  return (
    <>
      {toolbar(t('entries.addEntry'), <AddEntry name={key} />)}
      {inputs}
      <EntryTable
        {...table}
        columns={[
          { id: 'id', header: t('entries.id'), width: 136, cell: nameCell },
          { id: 'time', header: t('entries.time'), width: 160, cell: ({ id }) => dateOfScore(id.replace(/-.*/, '')) },
          valueColumn(t('entries.fields')),
        ]}
        actions={[{ ...open, icon: Eye }, remove]}
      />
    </>
  );
}

export function StreamViewer(props: ViewerProps) {
  const [part, setPart] = useState<'entries' | 'groups'>('entries');
  return (
    <>
      <Toolbar>
        <SegmentedControl
          aria-label={t('groups.tabs')}
          data={t.options('groups', ['entries', 'groups'])}
          value={part}
          onChange={setPart}
        />
      </Toolbar>
      {part === 'entries' ? <Entries {...props} /> : <StreamGroups {...props} />}
    </>
  );
}
