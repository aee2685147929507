import { Button, Menu, Tooltip } from '@mantine/core';
import { Eye, Pencil, Play, Square, Trash2, Wrench } from 'lucide-react';
import { type EngineStatus, isFollowing } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { IconTextButton, MenuItem, MoreMenu } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { CopyItems } from '../compare/CopyItems.tsx';
import { copy, reconcile } from '../compare/repairs.ts';
import { needsReview, removeEngine, reviewEngine, runNow, setUpEngine, startEngine } from './store.ts';
import { t } from './text.ts';

export function ManualItems({ mapping }: { mapping: string }) {
  return (
    <>
      <CopyItems mapping={mapping} onCopy={(to) => copy(mapping, to)} />
      <MenuItem icon={Wrench} label={t('reconcile')} onClick={() => reconcile(mapping)} />
    </>
  );
}

export function EngineToolbar({ engine }: { engine: EngineStatus }) {
  const { mapping, state, pass } = engine;
  const stopping = useAction(() => api.sync.stop({ mapping }));
  return (
    <>
      <Tooltip label={t('runNowHint')}>
        <Button
          flex="none"
          disabled={state === 'held' || state === 'standby' || (!!pass && !isFollowing(state))}
          onClick={() => runNow(mapping)}
        >
          {t('runNow')}
        </Button>
      </Tooltip>
      {state === 'stopped' ? (
        <IconTextButton
          icon={Play}
          label={t(needsReview(engine) ? 'startFirst' : 'start')}
          flex="none"
          miw={84}
          variant="filled"
          onClick={() => startEngine(engine)}
        />
      ) : (
        <Button
          flex="none"
          miw={84}
          leftSection={<Square size={11} fill="currentColor" />}
          loading={stopping.pending}
          onClick={() => stopping.run()}
        >
          {t('stop')}
        </Button>
      )}
      <MoreMenu label={t('more')}>
        <MenuItem icon={Eye} label={t('preview')} onClick={() => reviewEngine(mapping)} />
        <MenuItem icon={Pencil} label={t('settings')} onClick={() => setUpEngine(mapping)} />
        <MenuItem icon={Trash2} label={t('remove.item')} onClick={() => removeEngine(mapping)} />
        <Menu.Divider />
        <Menu.Label>{t('byHand')}</Menu.Label>
        <ManualItems mapping={mapping} />
      </MoreMenu>
    </>
  );
}
