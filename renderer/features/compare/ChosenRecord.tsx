import { Columns2 } from 'lucide-react';
import { useRef } from 'react';
import { type RecordRef, type RecordView, refId } from '../../../shared/findings.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { EmptyState, ErrorState, LoadingState } from '../../ui/states.tsx';
import { useWrites } from '../plans/open-plan.ts';
import { useWatchPulse } from '../watch/store.ts';
import classes from './compare.module.css';
import { RecordPanel } from './RecordPanel.tsx';
import { refOf } from './repairs.ts';
import { useComparison } from './store.ts';
import { t } from './text.ts';

/** Reads the chosen record afresh: when it is chosen, after each write, with each new comparison, and while it is watched. */
export function ChosenRecord({ mapping, chosen }: { mapping: string; chosen?: RecordRef }) {
  const revision = `${useWrites()} ${useComparison(mapping)?.startedAt} ${useWatchPulse(mapping)}`;
  const { data, error, reload } = useCall(
    chosen ? (signal) => api.compare.record({ mapping, ref: refOf(chosen) }, { signal }) : null,
    [mapping, chosen && refId(chosen)],
    revision,
  );
  // The last record stays, out of reach, until the next has come: arrowing through the list does not flicker.
  const last = useRef<RecordView>(undefined);
  if (data) last.current = data;

  let content = <LoadingState />;
  if (!chosen) {
    content = (
      <EmptyState icon={Columns2} title={t('record.choose')}>
        {t('record.chooseAdvice')}
      </EmptyState>
    );
  } else if (error) content = <ErrorState error={error} onRetry={reload} />;
  else if (last.current) {
    content = (
      <div className={classes.waiting} inert={!data}>
        <RecordPanel record={last.current} onChanged={reload} />
      </div>
    );
  }
  return <div className={classes.record}>{content}</div>;
}
