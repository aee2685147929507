import { Button, Menu, Tooltip } from '@mantine/core';
import { Eye, Pencil, Play, Square, Trash2, Wrench } from 'lucide-react';
import { type EngineStatus, isFollowing } from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { useAction } from '../../ui/calls.ts';
import { MoreMenu } from '../../ui/MoreMenu.tsx';
import { CopyItems } from '../compare/CopyItems.tsx';
import { copy, reconcile } from '../compare/repairs.ts';
import { needsReview, removeEngine, reviewEngine, runNow, setUpEngine, startEngine } from './store.ts';
import { t } from './text.ts';

export function ManualItems({ mapping }: { mapping: string }) {
  return (
    <>
      <CopyItems mapping={mapping} onCopy={(to) => copy(mapping, to)} />
      <Menu.Item leftSection={<Wrench size={14} />} onClick={() => reconcile(mapping)}>
        {t('reconcile')}
      </Menu.Item>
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
        <Button
          flex="none"
          miw={84}
          variant="filled"
          leftSection={<Play size={14} />}
          onClick={() => startEngine(engine)}
        >
          {t(needsReview(engine) ? 'startFirst' : 'start')}
        </Button>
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
        <Menu.Item leftSection={<Eye size={14} />} onClick={() => reviewEngine(mapping)}>
          {t('preview')}
        </Menu.Item>
        <Menu.Item leftSection={<Pencil size={14} />} onClick={() => setUpEngine(mapping)}>
          {t('settings')}
        </Menu.Item>
        <Menu.Item leftSection={<Trash2 size={14} />} onClick={() => removeEngine(mapping)}>
          {t('remove.item')}
        </Menu.Item>
        <Menu.Divider />
        <Menu.Label>{t('byHand')}</Menu.Label>
        <ManualItems mapping={mapping} />
      </MoreMenu>
    </>
  );
}
