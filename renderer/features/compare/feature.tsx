import { Button, Tooltip } from '@mantine/core';
import { Database, GitCompareArrows, Plus, Wrench } from 'lucide-react';
import { useEffect } from 'react';
import { comparedCount } from '../../../shared/findings.ts';
import type { Command, Feature } from '../../app/features.ts';
import { navigate, useNavigation, useParams } from '../../app/navigation.ts';
import { Slot } from '../../app/Slot.tsx';
import { formatDuration, formatTime } from '../../ui/format.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { EmptyState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { mappingNames, useCurrentMapping, useHasSql, useMappings } from '../mappings/store.ts';
import { Comparison } from './Comparison.tsx';
import classes from './compare.module.css';
import { reconcile } from './repairs.ts';
import {
  followComparisons,
  settleMsOf,
  startAllComparisons,
  startComparison,
  useComparison,
  useSettleTime,
} from './store.ts';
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

function CompareScreen() {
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

function CompareStatus() {
  const name = useCurrentMapping();
  const state = useComparison(name);
  const shown = useNavigation(({ screen }) => screen === 'compare');
  const settleMs = settleMsOf(useSettleTime(({ text }) => text));
  if (!shown || !state || name === undefined) return null;

  const { phase, startedAt, endedAt = startedAt, settled, counts } = state;
  const values = {
    name,
    count: comparedCount(state),
    took: formatDuration(endedAt - startedAt),
    time: formatTime(endedAt),
  };
  return (
    <>
      <span className="figures">
        {t(phase === 'running' || phase === 'done' ? `status.${phase}` : 'status.partial', values)}
      </span>
      {settleMs !== undefined && <span>{t('settle.status', { time: formatDuration(settleMs) })}</span>}
      {settled > 0 && <span>{t('status.settled', { count: settled })}</span>}
      {counts.skipped > 0 && (
        <Tooltip label={t('status.skippedWhy')}>
          <span>{t('status.skipped', { count: counts.skipped })}</span>
        </Tooltip>
      )}
    </>
  );
}

function FollowComparisons() {
  useEffect(followComparisons, []);
  return null;
}

function commands(): Command[] {
  const names = mappingNames();
  const each = names.flatMap((name): Command[] => [
    {
      id: `compare ${name}`,
      label: t('named', { name }),
      icon: GitCompareArrows,
      run() {
        void startComparison(name);
        navigate('compare', { mapping: name });
      },
    },
    { id: `reconcile ${name}`, label: t('reconcileNamed', { name }), icon: Wrench, run: () => reconcile(name) },
  ]);
  const all = { id: 'compare-all', label: t('all'), icon: GitCompareArrows, run: startAllComparisons };
  return names.length > 1 ? [all, ...each] : each;
}

export const feature: Feature = {
  screen: { id: 'compare', component: CompareScreen },
  commands,
  slots: { statusBar: CompareStatus, inWorkspace: FollowComparisons },
};
