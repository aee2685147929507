import { TextCursorInput, Timer } from 'lucide-react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { Entry, Place } from '../../../../shared/keys/values.ts';
import { figureColumn } from '../../../ui/columns.ts';
import { formatDuration } from '../../../ui/format.ts';
import { NameDialog } from '../dialogs/BytesInput.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import { askExpiry } from '../dialogs/ExpiryInput.tsx';
import { makeEdit } from '../edit.tsx';
import { CellText, type ViewerProps } from '../parts.tsx';
import { t } from '../text.ts';
import { AddDialog, askToRemoveValue, editValue, opening, removing } from './actions.tsx';
import { EntryTable } from './EntryTable.tsx';
import { nameCell, useCollection, valueColumn } from './use-collection.tsx';

export function HashViewer(props: ViewerProps) {
  const { name: key, info, member, onPick } = props;
  const { table, toolbar, decoder } = useCollection('hash', props);
  const placeOf = ({ id }: Entry): Place => ({ type: 'hash', key, field: id });

  const open = opening((entry) =>
    editValue(<CellText cell={entry.name} />, entry, placeOf(entry), decoder, {
      kind: 'setField',
      key,
      field: entry.id,
    }),
  );
  const askName = ({ id: field }: Entry) => {
    const move = (to: Bytes) => makeEdit({ kind: 'renameField', key, field, to });
    openDialog(<NameDialog act={t('form.rename')} name={field} onSubmit={move} />);
  };
  const rename = { label: t('entries.rename'), icon: TextCursorInput, key: 'F2', run: askName };
  const expire = {
    label: t('entries.expire'),
    icon: Timer,
    key: 't',
    run: ({ id: field }: Entry) => askExpiry((expiry) => makeEdit({ kind: 'expireField', key, field, expiry })),
  };
  const remove = removing((entry: Entry) =>
    askToRemoveValue(entry.name, placeOf(entry), { kind: 'removeField', key, field: entry.id }),
  );

  const ttl = figureColumn('ttl', t('table.ttl'), 70, ({ ttlMs }: Entry) => ttlMs, formatDuration);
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
