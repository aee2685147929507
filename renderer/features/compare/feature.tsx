import { Box, Flex, Tooltip } from '@mantine/core';
import { Database, GitCompareArrows, Plus, Wrench } from 'lucide-react';
import { comparedCount } from '../../../shared/findings.ts';
import { api, followInto } from '../../api/client.ts';
import type { Command, Feature } from '../../app/features.ts';
import { navigate, useNavigation, useParams } from '../../app/navigation.ts';
import { Slot } from '../../app/Slot.tsx';
import { IconTextButton } from '../../ui/buttons.tsx';
import { formatDuration, formatTime } from '../../ui/format.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { EmptyState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { mappingNames, useCurrentMapping, useHasSql, useMappings } from '../mappings/store.ts';
import { Comparison } from './Comparison.tsx';
import { reconcile } from './repairs.ts';
import {
  settleMsOf,
  startAllComparisons,
  startComparison,
  useComparison,
  useComparisons,
  useSettleTime,
} from './store.ts';
import { t } from './text.ts';

function NoMapping() {
  if (!useHasSql()) return <EmptyState icon={Database} {...t.withAdvice('empty.noSql')} />;
  const add = <IconTextButton icon={Plus} label={t('empty.add')} onClick={() => editMapping()} />;
  return (
    <Flex className="scroll" p="0 24px 24px">
      <Box w="min(860px, 100%)" m="auto">
        <EmptyState icon={GitCompareArrows} title={t('empty.title')} actions={add}>
          {t('empty.advice')}
        </EmptyState>
        <Slot name="compareEmpty" />
      </Box>
    </Flex>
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
  follow: () =>
    followInto(useComparisons, api.compare.states, (states) => ({ states: new Map(Object.entries(states)) })),
  screen: { id: 'compare', component: CompareScreen },
  commands,
  slots: { statusBar: CompareStatus },
};
