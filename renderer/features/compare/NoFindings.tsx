import { Button } from '@mantine/core';
import { CircleCheck, CircleDashed, Hourglass, SearchX } from 'lucide-react';
import type { CompareState } from '../../../shared/api/compare.ts';
import { comparedCount, driftCount } from '../../../shared/findings.ts';
import { navigate } from '../../app/navigation.ts';
import { EmptyState, LoadingState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { useMappings } from '../mappings/store.ts';
import { t } from './text.ts';

interface Props {
  mapping: string;
  state: CompareState;
  filtered: boolean;
  onClearFilter(): void;
}

/** Says why the list is empty. It is green only if all of every record was compared and is equal. */
export function NoFindings({ mapping, state, filtered, onClearFilter }: Props) {
  const key = useMappings()[mapping]?.key ?? '';
  if (state.phase === 'running') return <LoadingState label={t('state.runningAdvice')} />;
  if (filtered) {
    const clear = <Button onClick={onClearFilter}>{t('state.clearFilter')}</Button>;
    return <EmptyState icon={SearchX} title={t('state.noMatch')} actions={clear} />;
  }
  if (state.phase !== 'done')
    return (
      <EmptyState
        icon={CircleDashed}
        title={t(comparedCount(state) > 0 ? 'state.nothingSoFar' : 'state.noneCompared')}
      />
    );
  if (driftCount(state.counts) > 0) return <LoadingState />;
  if (comparedCount(state) === 0) {
    const actions = (
      <>
        <Button onClick={() => editMapping({ name: mapping })}>{t('edit')}</Button>
        <Button onClick={() => navigate('overview')}>{t('state.seeKeys')}</Button>
      </>
    );
    return (
      <EmptyState icon={SearchX} title={t('state.noRecords')} actions={actions}>
        {t('state.noRecordsAdvice', { key })}
      </EmptyState>
    );
  }
  if (state.counts.unsettled > 0) {
    return (
      <EmptyState icon={Hourglass} title={t('state.unsettled')}>
        {t('state.unsettledAdvice')}
      </EmptyState>
    );
  }
  if (state.notCompared.length > 0) {
    return (
      <EmptyState icon={CircleCheck} title={t('state.agreeInPart')}>
        {t('state.agreeInPartAdvice', { count: state.counts.equal })}
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} tone="ok" title={t('state.agree')}>
      {t('state.agreeAdvice', { count: state.counts.equal })}
    </EmptyState>
  );
}
