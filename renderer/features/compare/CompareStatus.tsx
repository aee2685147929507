import { Tooltip } from '@mantine/core';
import { comparedCount } from '../../../shared/findings.ts';
import { useNavigation } from '../../app/navigation.ts';
import { formatDuration, formatTime } from '../../ui/format.ts';
import { useCurrentMapping } from '../mappings/store.ts';
import { settleMsOf, useSettleTime } from './settle-time.ts';
import { useComparison } from './store.ts';
import { t } from './text.ts';

export function CompareStatus() {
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
