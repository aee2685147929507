import { TextCursorInput, Timer } from 'lucide-react';
import type { Entry, Place } from '../../../../shared/keys/values.ts';
import type { Column } from '../../../ui/DataTable.tsx';
import { formatDuration } from '../../../ui/format.ts';
import { NameDialog } from '../dialogs/BytesInput.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import { ExpiryDialog } from '../dialogs/ExpiryInput.tsx';
import { makeEdit } from '../edit.tsx';
import { CellText, type ViewerProps } from '../parts.tsx';
import { t } from '../text.ts';
import { AddDialog, askToRemoveValue, editValue, opening, removing } from './actions.tsx';
import { EntryTable, type RowAction } from './EntryTable.tsx';
import { nameCell, useCollection, valueColumn } from './use-collection.tsx';

export function HashViewer(props: ViewerProps) {
  const { name: key, info, member, onPick } = props;
  const { table, toolbar, decoder } = useCollection('hash', props);
  const placeOf = ({ id }: Entry): Place => ({ type: 'hash', key, field: id });

  const open = opening((entry) =>
    editValue(<CellText cell={entry.name} />, entry, placeOf(entry), decoder, (before, value) => ({
      kind: 'setField',
      key,
      field: entry.id,
      before,
      value,
    })),
  );
  const rename: RowAction<Entry> = {
    label: t('entries.rename'),
    icon: TextCursorInput,
    key: 'F2',
    run: ({ id: field }) =>
      openDialog(
        <NameDialog
          act={t('form.rename')}
          name={field}
          onSubmit={(to) => makeEdit({ kind: 'renameField', key, field, to })}
        />,
      ),
  };
  const expire: RowAction<Entry> = {
    label: t('entries.expire'),
    icon: Timer,
    key: 't',
    run: ({ id: field }) =>
      openDialog(
        <ExpiryDialog
          title={t('expiry.set')}
          onSubmit={(expiry) => makeEdit({ kind: 'expireField', key, field, expiry })}
        />,
      ),
  };
  const remove = removing((entry: Entry) =>
    askToRemoveValue(entry.name, placeOf(entry), (before) => ({ kind: 'removeField', key, field: entry.id, before })),
  );

  const ttl: Column<Entry> = {
    id: 'ttl',
    header: t('table.ttl'),
    width: 70,
    align: 'right',
    cell: ({ ttlMs }) => ttlMs !== undefined && formatDuration(ttlMs),
  };
  return (
    <>
      {toolbar(
        t('entries.addField'),
        <AddDialog
          title={t('entries.addField')}
          name={t('entries.field')}
          value={t('entries.value')}
          editOf={(field, value) => ({ kind: 'setField', key, field, before: null, value })}
        />,
      )}
      <EntryTable
        {...table}
        columns={[
          { id: 'field', header: t('entries.field'), cell: nameCell },
          valueColumn(t('entries.value')),
          ...(info.fieldExpiry ? [ttl] : []),
        ]}
        actions={[open, rename, ...(info.fieldExpiry ? [expire] : []), remove]}
        activeId={member}
        onActivate={({ id }) => onPick(id)}
      />
    </>
  );
}
