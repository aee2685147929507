import { Loader, Switch } from '@mantine/core';
import { api } from '../../api/client.ts';
import { useAction } from '../../ui/calls.ts';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { FlagsOffer } from '../activity/FlagsOffer.tsx';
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

/** What a watch cannot hear or keep up with. */
export function WatchNotes({ mapping }: { mapping: string }) {
  const state = useWatch(mapping);
  if (state?.phase === 'failed') {
    return (
      <Note tone="danger" title={t('failed')}>
        {translated(state.error)}
      </Note>
    );
  }
  if (!state || !isOn(state)) return null;
  const { missing, missingFlags, unchecked } = state;
  const sides = (missingFlags ? (['sql'] as const) : (['redis', 'sql'] as const)).filter((side) => missing[side]);
  return (
    <>
      {missingFlags && <FlagsOffer heard={false} gaps={0} />}
      {sides.map((side) => (
        <Note key={side} tone="warn" title={t(`missing.${side}`)}>
          <span style={{ whiteSpace: 'pre-wrap' }}>{translated(missing[side])}</span>
        </Note>
      ))}
      {unchecked > 0 && <Note>{t('unchecked', { count: unchecked })}</Note>}
    </>
  );
}
