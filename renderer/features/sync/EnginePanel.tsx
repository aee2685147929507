import { Button, Group, Progress, Stack, Text, Title } from '@mantine/core';
import { useState } from 'react';
import type { EngineStatus } from '../../../shared/engines.ts';
import { navigate } from '../../app/navigation.ts';
import { PaneTabs } from '../../ui/PaneTabs.tsx';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { useMappings } from '../mappings/store.ts';
import { Charts } from './Charts.tsx';
import { Counters } from './Counters.tsx';
import { EngineToolbar } from './EngineToolbar.tsx';
import { Figures } from './Figures.tsx';
import { HoldChoice } from './HoldChoice.tsx';
import { Direction, EngineMark } from './marks.tsx';
import { QuestionNotices } from './ParkedChoices.tsx';
import { ParkedList } from './ParkedList.tsx';
import { PreflightTab } from './Preflight.tsx';
import classes from './sync.module.css';
import { t } from './text.ts';

const TONES = { retrying: 'warn', standby: 'dim', stopped: 'danger' } as const;

/** A pass of a live engine is often over in a moment, and would make the panel jump. */
const RECORDS_WORTH_SHOWING = 20_000;

function Notices({ engine, onCheck }: { engine: EngineStatus; onCheck(): void }) {
  const { mapping, state, reason, hold, pass, releasedRun } = engine;
  const check = <Button onClick={onCheck}>{t('checks.show')}</Button>;
  const showRun = <Button onClick={() => navigate('history', { run: releasedRun })}>{t('showRun')}</Button>;
  return (
    <>
      {hold && <HoldChoice mapping={mapping} hold={hold} />}
      {reason && (state === 'retrying' || state === 'standby' || state === 'stopped') && (
        <Note tone={TONES[state]} title={t(`reasons.${state}`)} action={state !== 'standby' && check}>
          {translated(reason)}
        </Note>
      )}
      {state === 'behind' && <Note tone="warn">{t('behind')}</Note>}
      {pass && (state !== 'live' || pass.records > RECORDS_WORTH_SHOWING) && (
        <div>
          <Text c="dimmed" className="figures" mb={4}>
            {t('pass', { reason: translated(pass.reason), count: pass.records })}
          </Text>
          <Progress value={pass.progress * 100} aria-label={t('passProgress')} />
        </div>
      )}
      {releasedRun && !hold && <Note action={showRun}>{t('released')}</Note>}
    </>
  );
}

export function EnginePanel({ engine }: { engine: EngineStatus }) {
  const { mapping, feed, to, parked } = engine;
  const hasCounters = useMappings()[mapping]?.counters !== undefined;
  const [tab, setTab] = useState<string | null>(null);
  return (
    <section className={`fill ${classes.panel}`} aria-label={mapping}>
      <Stack gap="sm" p="md" pt="sm">
        <Group gap="xs" wrap="nowrap">
          <div className={classes.name}>
            <Group gap="sm" wrap="nowrap">
              <Title order={2} fz={15} className="clip">
                {mapping}
              </Title>
              <span role="status">
                <EngineMark engine={engine} />
              </span>
            </Group>
            <Text c="dimmed" className="clip">
              <Direction to={to} /> · {t(`feeds.${feed}`)}
            </Text>
          </div>
          <EngineToolbar engine={engine} />
        </Group>
        {!engine.hold && <Figures engine={engine} />}
        <Notices engine={engine} onCheck={() => setTab('checks')} />
        {!engine.hold && (
          <QuestionNotices engine={engine} onShow={tab === 'parked' ? undefined : () => setTab('parked')} />
        )}
      </Stack>
      <PaneTabs
        value={tab}
        onChange={setTab}
        minHeight={260}
        tabs={[
          hasCounters && { id: 'counters', label: t('tabs.counters'), content: <Counters mapping={mapping} /> },
          { id: 'charts', label: t('tabs.charts'), content: <Charts mapping={mapping} to={to} /> },
          {
            id: 'parked',
            label: t('tabs.parked'),
            count: parked,
            tone: parked > 0 ? 'warn' : undefined,
            content: <ParkedList engine={engine} />,
          },
          { id: 'checks', label: t('tabs.checks'), content: <PreflightTab mapping={mapping} /> },
        ]}
      />
    </section>
  );
}
