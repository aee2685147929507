import { Button, Group, Popover, Stack, Switch, Text } from '@mantine/core';
import { Bug, Store } from 'lucide-react';
import { DEMO_BUGS, type DemoBug, mappingOfBug } from '../../../shared/api/demo.ts';
import { api } from '../../api/client.ts';
import type { Feature } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { LinkButton } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { translated } from '../../ui/translated.ts';
import { t as watchText } from '../watch/text.ts';
import { setTraffic, useDemo } from './store.ts';
import { t } from './text.ts';

function BugSwitch({ bug, on }: { bug: DemoBug; on: boolean }) {
  const setting = useAction(async (_signal, wanted: boolean) => {
    if (wanted) {
      navigate('compare', { mapping: mappingOfBug(bug) });
      await api.watch.start({ mapping: mappingOfBug(bug) });
    }
    await api.demo.setBug({ bug, on: wanted });
  });
  return (
    <Switch
      label={bug === 'line-changed' ? t('bugs.lineChanged') : watchText(`causes.${bug}.name`)}
      description={t(`bugs.${bug}`)}
      checked={on || setting.pending}
      aria-busy={setting.pending}
      onChange={({ target }) => setting.pending || setting.run(target.checked)}
    />
  );
}

/** `on` is absent while the demo starts. */
function BugSwitches({ on }: { on?: DemoBug[] }) {
  return (
    <Popover width={380} position="bottom-end" shadow="md" trapFocus returnFocus keepMounted>
      <Popover.Target>
        <Button disabled={!on} leftSection={<Bug size={14} />}>
          {on?.length ? t('bugs.buttonOn', { count: on.length }) : t('bugs.button')}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Text c="dimmed">{t('bugs.about')}</Text>
          {DEMO_BUGS.map((bug) => (
            <BugSwitch key={bug} bug={bug} on={!!on?.includes(bug)} />
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function Remark() {
  const demo = useDemo();
  if (demo.phase === 'starting') return t(`steps.${demo.step}`);
  if (demo.phase === 'off') return null;
  if (demo.trafficError) return t('trafficStopped', { reason: translated(demo.trafficError) });
  if (!demo.traffic) return t('safe');
  return (
    <>
      {t('busy')}{' '}
      <LinkButton underline="always" onClick={() => navigate('sync')}>
        {' '}
        {t('openSync')}
      </LinkButton>
    </>
  );
}

function DemoBar() {
  const demo = useDemo();
  const startOver = useAction(() => api.demo.start());
  const leave = useAction(() => api.workspace.close());
  if (demo.phase === 'off') return null;
  const starting = demo.phase === 'starting';

  return (
    <Group
      component="section"
      aria-label={t('name')}
      className="ruled clip"
      bg="var(--kr-panel)"
      px="md"
      py={4}
      gap="xs"
      wrap="nowrap"
    >
      <Store size={14} />
      <Text fw={600}>{t('name')}</Text>
      <Text c="dimmed" flex={1} truncate role="status">
        <Remark />
      </Text>
      <Switch
        label={t('traffic')}
        mr="xs"
        disabled={starting}
        checked={!starting && demo.traffic}
        onChange={({ target }) => setTraffic(target.checked)}
      />
      <BugSwitches on={starting ? undefined : demo.bugs} />
      <Button loading={starting} onClick={() => startOver.run()}>
        {t('startOver')}
      </Button>
      <Button disabled={starting} onClick={() => leave.run()}>
        {t('leave')}
      </Button>
    </Group>
  );
}

export const feature: Feature = {
  slots: { banner: DemoBar },
  commands() {
    const demo = useDemo.getState();
    if (demo.phase !== 'open') return [];
    const label = t(demo.traffic ? 'trafficOff' : 'trafficOn');
    return [{ id: 'demo.traffic', label, icon: Store, run: () => setTraffic(!demo.traffic) }];
  },
};
