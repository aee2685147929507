import { Button, Group, SimpleGrid, Stack } from '@mantine/core';
import { api } from '../../api/client.ts';
import type { Feature } from '../../app/features.ts';
import { useNavigation } from '../../app/navigation.ts';
import { useAction, useCall, useStream } from '../../ui/calls.ts';
import { formatList } from '../../ui/format.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { ErrorNote, LoadingState, Note } from '../../ui/states.tsx';
import { useHasSql, useMappings } from '../mappings/store.ts';
import { useWrites } from '../plans/open-plan.ts';
import { editConnections } from '../workspace/actions.ts';
import { withQuestions } from '../workspace/attempt.ts';
import { useOpenWorkspace } from '../workspace/store.ts';
import workspaceClasses from '../workspace/workspace.module.css';
import { Coverage } from './Coverage.tsx';
import { FirstComparison } from './FirstComparison.tsx';
import { KeyAdvice } from './KeyAdvice.tsx';
import { Mappings } from './Mappings.tsx';
import { Prefixes } from './Prefixes.tsx';
import { ServerCharts } from './ServerCharts.tsx';
import { t } from './text.ts';

const OFFERED = 3;

async function switchTo(path: string, db: number): Promise<void> {
  const basedOn = await api.workspace.form({ path });
  // A URL that comes whole from a variable is not Keyrow's to change.
  if (basedOn.redis.variable) return editConnections(path);
  const form = { ...basedOn, redis: { ...basedOn.redis, database: String(db) } };
  await withQuestions((given) => api.workspace.update({ path, form, basedOn, ...given }));
}

/** Where the chosen Redis database is empty and another has keys, says so and offers it. */
function EmptyDatabase() {
  const { path, redis } = useOpenWorkspace();
  const revision = `${useNavigation(({ screen }) => screen)} ${useWrites()}`;
  const { data = [] } = useCall((signal) => api.overview.otherDatabases(undefined, { signal }), [], revision);
  const switching = useAction((_, db: number) => switchTo(path, db));
  const others = data.slice(0, OFFERED);
  if (others.length === 0) return null;

  const offers = (
    <Group gap="xs" wrap="nowrap">
      {others.map(({ db }) => (
        <Button key={db} disabled={switching.pending} onClick={() => switching.run(db)}>
          {t('emptyDatabase.use', { db })}
        </Button>
      ))}
    </Group>
  );
  const sizes = formatList(others.map(({ db, keys }) => t('emptyDatabase.other', { db, count: keys })));
  return (
    <div className={workspaceClasses.banners}>
      <Note tone="warn" action={offers}>
        {t('emptyDatabase.note', { db: redis.db, sizes })}
      </Note>
    </div>
  );
}

function Keyspace() {
  const { data: survey, error, reload } = useStream((signal) => api.overview.survey(undefined, { signal }), []);
  if (error) return <ErrorNote error={error} onRetry={reload} />;
  if (!survey) return <LoadingState />;
  return (
    <SimpleGrid minColWidth={480} autoFlow="auto-fit" spacing="lg" style={{ alignItems: 'start' }}>
      <Prefixes survey={survey} />
      <KeyAdvice survey={survey} />
    </SimpleGrid>
  );
}

function OverviewScreen() {
  const hasSql = useHasSql();
  const hasMappings = Object.keys(useMappings()).length > 0;
  return (
    <>
      <ScreenHeader title={t('title')} />
      <div className="scroll">
        <Stack gap="lg" p="14px 16px 24px">
          {hasSql && !hasMappings && <FirstComparison />}
          {hasSql && hasMappings && <Mappings />}
          {hasSql && hasMappings && <Coverage />}
          <ServerCharts />
          <Keyspace />
        </Stack>
      </div>
    </>
  );
}

export const feature: Feature = {
  screen: { id: 'overview', component: OverviewScreen },
  slots: { banner: EmptyDatabase },
};
