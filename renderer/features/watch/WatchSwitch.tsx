import { Loader, Switch } from '@mantine/core';
import { api } from '../../api/client.ts';
import { useAction } from '../../ui/calls.ts';
import { isOn, useWatch } from './store.ts';
import { t } from './text.ts';

export function WatchSwitch({ mapping }: { mapping: string }) {
  const state = useWatch(mapping);
  const switching = useAction((_signal, on: boolean) => api.watch[on ? 'start' : 'stop']({ mapping }));
  return (
    <Switch
      mr={4}
      flex="none"
      label={t('switch')}
      aria-label={t('switchFor', { mapping })}
      wrapperProps={{ title: t('switchHint') }}
      checked={isOn(state)}
      aria-busy={state?.phase === 'starting'}
      thumbIcon={state?.phase === 'starting' && <Loader size={8} />}
      onChange={({ target }) => switching.run(target.checked)}
    />
  );
}
