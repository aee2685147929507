import { Button, Popover, Stack, Switch, Text } from '@mantine/core';
import { Bug } from 'lucide-react';
import { DEMO_BUGS, type DemoBug, mappingOfBug } from '../../../shared/api/demo.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { useAction } from '../../ui/calls.ts';
import { t as watchText } from '../watch/text.ts';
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
export function BugSwitches({ on }: { on?: DemoBug[] }) {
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
