import { Anchor } from '@mantine/core';
import type { ListingState } from '../../../../shared/keys/listing.ts';
import { api } from '../../../api/client.ts';
import { confirm } from '../../../ui/confirm.tsx';
import { notifyError } from '../../../ui/notify.ts';
import { useOpenWorkspace } from '../../workspace/store.ts';
import { Footer } from '../parts.tsx';
import { refresh } from '../store.ts';
import { t } from '../text.ts';

async function turnOn(flags: string, server: string): Promise<void> {
  const question = { title: t('live.askTitle'), body: t('live.askBody', { flags, server }), act: t('live.askAct') };
  if (!(await confirm(question))) return;
  await api.sync.addNotificationFlags({ flags });
  refresh();
}

/** Says whether the list follows Redis, and offers the remedy where it does not. */
export function UpdatesLine({ listing: { updates, missingFlags } }: { listing: ListingState }) {
  const { label, readOnly } = useOpenWorkspace().redis;
  return (
    <Footer>
      <span>{t(`live.${updates}`)}</span>
      {updates === 'missed' && (
        <Anchor component="button" inherit onClick={refresh}>
          {t('scan.refresh')}
        </Anchor>
      )}
      {missingFlags && !readOnly && (
        <Anchor component="button" inherit onClick={() => turnOn(missingFlags, label).catch(notifyError)}>
          {t('live.turnOn')}
        </Anchor>
      )}
    </Footer>
  );
}
