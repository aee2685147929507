import { api } from '../../api/client.ts';
import type { Feature } from '../../app/features.ts';
import { useStream } from '../../ui/calls.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { ErrorNote, LoadingState } from '../../ui/states.tsx';
import { useHasSql } from '../mappings/store.ts';
import { Coverage } from './Coverage.tsx';
import { EmptyDatabase } from './EmptyDatabase.tsx';
import { KeyAdvice } from './KeyAdvice.tsx';
import { Mappings } from './Mappings.tsx';
import classes from './overview.module.css';
import { Prefixes } from './Prefixes.tsx';
import { ServerCharts } from './ServerCharts.tsx';
import { t } from './text.ts';

function Keyspace() {
  const { data: survey, error, reload } = useStream((signal) => api.overview.survey(undefined, { signal }), []);
  if (error) return <ErrorNote error={error} onRetry={reload} />;
  if (!survey) return <LoadingState />;
  return (
    <div className={classes.halves}>
      <Prefixes survey={survey} />
      <KeyAdvice survey={survey} />
    </div>
  );
}

function OverviewScreen() {
  const hasSql = useHasSql();
  return (
    <>
      <ScreenHeader title={t('title')} />
      <div className="scroll">
        <div className={classes.page}>
          {hasSql && <Mappings />}
          {hasSql && <Coverage />}
          <ServerCharts />
          <Keyspace />
        </div>
      </div>
    </>
  );
}

export const feature: Feature = {
  screen: { id: 'overview', component: OverviewScreen },
  slots: { banner: EmptyDatabase },
};
