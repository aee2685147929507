import { Checkbox } from '@mantine/core';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { Hint } from '../../ui/states.tsx';
import { useAsking } from './attempt.ts';
import { t } from './text.ts';

/** Says where typed passwords go, and lets the user choose where there is a keyring. */
export function RememberChoice() {
  const shell = useCall((signal) => api.workspace.shell(undefined, { signal }), []).data;
  const remember = useAsking((state) => state.remember);
  if (!shell?.hasKeyring) {
    return <Hint style={{ visibility: shell ? undefined : 'hidden' }}>{t('question.inMemory')}</Hint>;
  }
  return (
    <Checkbox
      label={t('question.remember')}
      checked={remember}
      onChange={({ target }) => useAsking.setState({ remember: target.checked })}
    />
  );
}
