import { Button } from '@mantine/core';
import { Database, GitCompareArrows, Plus } from 'lucide-react';
import { useParams } from '../../app/navigation.ts';
import { Slot } from '../../app/Slot.tsx';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { EmptyState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { useCurrentMapping, useHasSql, useMappings } from '../mappings/store.ts';
import { Comparison } from './Comparison.tsx';
import classes from './compare.module.css';
import { t } from './text.ts';

function NoMapping() {
  if (!useHasSql()) {
    return (
      <EmptyState icon={Database} title={t('empty.noSql')}>
        {t('empty.noSqlAdvice')}
      </EmptyState>
    );
  }
  const add = (
    <Button leftSection={<Plus size={14} />} onClick={() => editMapping()}>
      {t('empty.add')}
    </Button>
  );
  return (
    <div className={classes.noMapping}>
      <div>
        <EmptyState icon={GitCompareArrows} title={t('empty.title')} actions={add}>
          {t('empty.advice')}
        </EmptyState>
        <Slot name="compareEmpty" />
      </div>
    </div>
  );
}

export function CompareScreen() {
  const params = useParams('compare');
  const mapping = useCurrentMapping();
  const settings = useMappings()[mapping ?? ''];
  if (mapping === undefined || !settings) {
    return (
      <>
        <ScreenHeader title={t('title')} />
        <NoMapping />
      </>
    );
  }
  const chosen = params.mapping === mapping ? params.ref : undefined;
  return <Comparison key={mapping} mapping={mapping} settings={settings} chosen={chosen} />;
}
