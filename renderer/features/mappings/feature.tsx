import { useFocusReturn } from '@mantine/hooks';
import { Pencil, Plus } from 'lucide-react';
import type { Command, Feature } from '../../app/features.ts';
import { navigate, useNavigation } from '../../app/navigation.ts';
import { SideBarItem } from '../../ui/SideBarItem.tsx';
import { DriftBadge } from '../compare/DriftBadge.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { editMapping, useEditor } from './edit-mapping.ts';
import { MappingEditor } from './MappingEditor.tsx';
import classes from './mappings.module.css';
import { hasSql, mappingNames, useCurrentMapping, useHasSql, useMappings } from './store.ts';
import { t } from './text.ts';
import { TruthDialog, useTruthQuestion } from './truth.tsx';

function MappingList() {
  const names = Object.keys(useMappings());
  const current = useCurrentMapping();
  const comparing = useNavigation(({ screen }) => screen === 'compare');
  if (!useHasSql()) return null;
  return (
    <>
      <h2 className={classes.heading}>{t('heading')}</h2>
      {names.map((name) => (
        <SideBarItem
          key={name}
          label={name}
          current={comparing && name === current}
          onClick={() => navigate('compare', name === current ? undefined : { mapping: name })}
        >
          <DriftBadge mapping={name} />
        </SideBarItem>
      ))}
      <SideBarItem quiet icon={Plus} label={t('add')} onClick={() => editMapping()} />
    </>
  );
}

/** They lie over the workspace's screens, so that the editor outlasts a reload of the file. */
function Dialogs() {
  const { editing } = useEditor();
  const { question } = useTruthQuestion();
  const isOpen = useWorkspace(({ workspace }) => Boolean(workspace));
  useFocusReturn({ opened: Boolean(editing ?? question) });
  if (!isOpen) return null;
  return (
    <>
      {editing && <MappingEditor editing={editing} />}
      {question && <TruthDialog {...question} />}
    </>
  );
}

const commands = (): Command[] => [
  { id: 'add-mapping', label: t('addCommand'), icon: Plus, run: () => editMapping() },
  ...mappingNames().map((name) => ({
    id: `edit ${name}`,
    label: t('editCommand', { name }),
    icon: Pencil,
    run: () => editMapping({ name }),
  })),
];

export const feature: Feature = {
  commands: () => (hasSql() ? commands() : []),
  slots: { sideBar: MappingList, overlay: Dialogs },
};
