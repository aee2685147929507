import { Text } from '@mantine/core';
import { Check, CircleAlert, CircleDashed, EqualNot, Hourglass, type LucideIcon } from 'lucide-react';
import type { CompareState } from '../../../shared/api/compare.ts';
import { driftCount } from '../../../shared/findings.ts';
import { formatPercent, formatTime } from '../../ui/format.ts';
import { Mark, type Tone } from '../../ui/marks.tsx';
import { translated } from '../../ui/translated.ts';
import { notComparedText } from '../compare/not-compared.ts';
import { useComparison } from '../compare/store.ts';
import { t } from './text.ts';

const NAMED_PATHS = 3;

/** Only a whole comparison that checked everything and found nothing is green. */
function lookOf(state: CompareState | undefined): [LucideIcon, Tone, string] {
  if (!state) return [CircleDashed, 'dim', t('mappings.never')];
  const { phase, counts, progress } = state;
  const drift = driftCount(counts);
  if (phase === 'running') return [Hourglass, 'dim', t('mappings.running', { progress: formatPercent(progress) })];
  if (phase === 'failed') return [CircleAlert, 'danger', t('mappings.failed')];
  if (phase === 'cancelled') return [CircleDashed, drift > 0 ? 'warn' : 'dim', t('mappings.cancelled')];
  if (drift > 0) return [EqualNot, 'warn', t('mappings.drift', { count: drift })];
  if (counts.unsettled > 0) return [Hourglass, 'dim', t('mappings.unsettled', { count: counts.unsettled })];
  if (counts.equal === 0) return [CircleDashed, 'dim', t('mappings.empty')];
  return [Check, state.notCompared.length > 0 ? 'dim' : 'ok', t('mappings.equal', { count: counts.equal })];
}

export function LastResult({ mapping }: { mapping: string }) {
  const state = useComparison(mapping);
  const [icon, tone, text] = lookOf(state);
  return (
    <span title={translated(state?.error)}>
      <Mark icon={icon} tone={tone}>
        {text}
      </Mark>{' '}
      {state?.endedAt && (
        <span style={{ color: 'var(--kr-dim)', whiteSpace: 'nowrap' }}>· {formatTime(state.endedAt)}</span>
      )}
      {state && state.notCompared.length > 0 && (
        <Text span display="block" c="dimmed" fz="xs" title={notComparedText(state.notCompared)}>
          {notComparedText(state.notCompared, NAMED_PATHS)}
        </Text>
      )}
    </span>
  );
}
