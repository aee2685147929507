import { Button } from '@mantine/core';
import { api } from '../../api/client.ts';
import { useAction, useCall } from '../../ui/calls.ts';
import { confirm } from '../../ui/confirm.tsx';
import { Note } from '../../ui/states.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { t } from './text.ts';

/** Says which key events the server keeps to itself, and offers to switch them on. A restart switches them off again. */
export function FlagsOffer({ heard, gaps }: { heard: boolean; gaps: number }) {
  const { label, readOnly } = useOpenWorkspace().redis;
  const missing = useCall((signal) => api.activity.missingFlags(undefined, { signal }), [], gaps);
  const add = useAction(async (signal, flags: string) => {
    const agreed = await confirm({
      title: t('live.addFlagsTitle', { server: label }),
      body: t('live.addFlagsBody', { flags }),
      act: t('live.addFlagsAct', { flags }),
    });
    if (agreed) await api.sync.addNotificationFlags({ flags }, { signal }).then(missing.reload);
  });
  const flags = missing.data;
  if (flags === undefined) return !missing.loading && !missing.error && !heard && <Note>{t('live.flagsUnknown')}</Note>;
  if (flags === '') return null;
  return (
    <Note
      tone="warn"
      title={t(flags.includes('K') ? 'live.flagsOff' : 'live.flagsPartial')}
      action={!readOnly && <Button onClick={() => add.run(flags)}>{t('live.addFlags')}</Button>}
    >
      {t('live.flagsAdvice', { flags })}
    </Note>
  );
}
