import { SegmentedControl } from '@mantine/core';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { Entry } from '../../../../shared/keys/values.ts';
import type { ViewerProps } from '../parts.tsx';
import { t } from '../text.ts';
import { AddDialog, askToRemoveValue, editValue, opening, removing } from './actions.tsx';
import { EntryTable } from './EntryTable.tsx';
import { useCollection, valueColumn } from './use-collection.tsx';

const ENDS = ['tail', 'head'] as const;

function AddItem({ name: key }: { name: Bytes }) {
  const [end, setEnd] = useState<(typeof ENDS)[number]>('tail');
  return (
    <AddDialog
      title={t('entries.addItem')}
      value={t('entries.value')}
      editOf={(_, value) => ({ kind: 'push', key, end, value })}
    >
      <SegmentedControl aria-label={t('entries.end')} data={t.options('entries', ENDS)} value={end} onChange={setEnd} />
    </AddDialog>
  );
}

export function ListViewer(props: ViewerProps) {
  const key = props.name;
  const { table, toolbar, decoder } = useCollection('list', props);
  const placeOf = ({ id, digest }: Entry) => ({ type: 'list' as const, key, index: Number(id), digest });
  const titleOf = ({ id }: Entry) => t('entries.item', { index: id });
  const at = ({ id }: Entry) => ({ key, index: Number(id) });
  const open = opening((entry) =>
    editValue(titleOf(entry), entry, placeOf(entry), decoder, { kind: 'setItem', ...at(entry) }),
  );
  const remove = removing((entry: Entry) =>
    askToRemoveValue({ text: titleOf(entry) }, placeOf(entry), { kind: 'removeItem', ...at(entry) }),
  );
  return (
    <>
      {toolbar(t('entries.addItem'), <AddItem name={key} />)}
      <EntryTable
        {...table}
        columns={[
          { id: 'index', header: t('entries.index'), width: 76, cell: ({ id }) => id },
          valueColumn(t('entries.value')),
        ]}
        actions={[open, remove]}
        isSameRow={(a, b) => a.digest === b.digest}
      />
    </>
  );
}
