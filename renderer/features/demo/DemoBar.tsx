import { Anchor, Button, Group, Switch, Text } from '@mantine/core';
import { Store } from 'lucide-react';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useAction } from '../../ui/calls.ts';
import { translated } from '../../ui/translated.ts';
import { BugSwitches } from './BugSwitches.tsx';
import classes from './DemoBar.module.css';
import { setTraffic, useDemo } from './store.ts';
import { t } from './text.ts';

function Remark() {
  const demo = useDemo();
  if (demo.phase === 'starting') return t(`steps.${demo.step}`);
  if (demo.phase === 'off') return null;
  if (demo.trafficError) return t('trafficStopped', { reason: translated(demo.trafficError) });
  if (!demo.traffic) return t('safe');
  return (
    <>
      {t('busy')}{' '}
      <Anchor component="button" c="var(--kr-accent)" inherit underline="always" onClick={() => navigate('sync')}>
        {t('openSync')}
      </Anchor>
    </>
  );
}

export function DemoBar() {
  const demo = useDemo();
  const startOver = useAction(() => api.demo.start());
  const leave = useAction(() => api.workspace.close());
  if (demo.phase === 'off') return null;
  const starting = demo.phase === 'starting';

  return (
    <Group component="section" aria-label={t('name')} className={classes.bar} gap="xs" wrap="nowrap">
      <Store size={14} />
      <Text fw={600}>{t('name')}</Text>
      <Text c="dimmed" className={classes.remark} truncate role="status">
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
