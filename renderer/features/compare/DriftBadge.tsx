import { Loader, Text } from '@mantine/core';
import { Check, CircleAlert, CircleDashed, Hourglass } from 'lucide-react';
import { comparedCount, driftCount } from '../../../shared/findings.ts';
import { formatCompact, formatNumber } from '../../ui/format.ts';
import { useComparison } from './store.ts';
import { t } from './text.ts';

/** A mapping's last result, as small as a side bar needs it. */
export function DriftBadge({ mapping }: { mapping: string }) {
  const state = useComparison(mapping);
  if (!state) return null;
  const drift = driftCount(state.counts);
  const named = (label: string) => ({ role: 'img', 'aria-label': label, size: 14 });

  if (state.phase === 'running') return <Loader {...named(t('badge.running'))} size={12} color="gray" />;
  if (state.phase === 'failed') return <CircleAlert {...named(t('badge.failed'))} color="var(--kr-danger)" />;
  if (state.phase === 'cancelled') return <CircleDashed {...named(t('badge.partial'))} />;
  if (drift > 0) {
    return (
      <Text span inherit c="var(--kr-warn)" role="img" aria-label={t('badge.drift', { count: drift })}>
        {drift < 10_000 ? formatNumber(drift) : formatCompact(drift)}
      </Text>
    );
  }
  if (state.counts.unsettled > 0) return <Hourglass {...named(t('badge.unsettled'))} />;
  if (comparedCount(state) === 0) return <CircleDashed {...named(t('state.noRecords'))} />;
  if (state.notCompared.length > 0) return <Check {...named(t('state.agreeInPart'))} />;
  return <Check {...named(t('badge.equal'))} color="var(--kr-ok)" />;
}
