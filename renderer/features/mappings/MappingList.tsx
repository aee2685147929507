import { Plus } from 'lucide-react';
import { navigate, useNavigation } from '../../app/navigation.ts';
import { SideBarItem } from '../../ui/SideBarItem.tsx';
import { DriftBadge } from '../compare/DriftBadge.tsx';
import { editMapping } from './edit-mapping.ts';
import classes from './mappings.module.css';
import { useCurrentMapping, useHasSql, useMappings } from './store.ts';
import { t } from './text.ts';

export function MappingList() {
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
