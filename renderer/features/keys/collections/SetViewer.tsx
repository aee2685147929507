import type { Entry } from '../../../../shared/keys/values.ts';
import type { ViewerProps } from '../parts.tsx';
import { t } from '../text.ts';
import { AddDialog, askToRemove, editMember, opening, removing } from './actions.tsx';
import { EntryTable } from './EntryTable.tsx';
import { nameCell, useCollection } from './use-collection.tsx';

export function SetViewer(props: ViewerProps) {
  const key = props.name;
  const { table, toolbar, decoder } = useCollection('set', props);
  const open = opening((entry) => editMember(key, entry, decoder, 'renameMember'));
  const remove = removing(({ id, name }: Entry) =>
    askToRemove(name, undefined, { kind: 'removeMember', key, member: id }),
  );
  return (
    <>
      {toolbar(
        t('entries.addMember'),
        <AddDialog
          title={t('entries.addMember')}
          name={t('entries.member')}
          editOf={(member) => ({ kind: 'addMember', key, member })}
        />,
      )}
      <EntryTable
        {...table}
        columns={[{ id: 'member', header: t('entries.member'), cell: nameCell }]}
        actions={[open, remove]}
      />
    </>
  );
}
