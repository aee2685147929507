import { Button, Menu, Switch, Tooltip } from '@mantine/core';
import { ListPlus, Plus, RotateCw, Square, Upload } from 'lucide-react';
import { useEffect } from 'react';
import type { ListingState } from '../../../shared/keys/listing.ts';
import { api } from '../../api/client.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { MoreMenu } from '../../ui/MoreMenu.tsx';
import { notifyError } from '../../ui/notify.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { BulkItems } from './BulkItems.tsx';
import { FilterBar } from './browser/FilterBar.tsx';
import { KeyBrowser } from './browser/KeyBrowser.tsx';
import { openDialog } from './dialogs/Dialog.tsx';
import { ImportDialog } from './dialogs/ImportDialog.tsx';
import { NewKeyDialog } from './dialogs/NewKeyDialog.tsx';
import { StringsDialog } from './dialogs/StringsDialog.tsx';
import { KeyPanel } from './panel/KeyPanel.tsx';
import { catchUp } from './plans.ts';
import { refresh, scan, setFilter, useBrowser, usePreferences, useReadOnly } from './store.ts';
import { t } from './text.ts';

function summaryOf({ phase, found: count, databaseSize: total }: ListingState, filtered: boolean): string {
  const keys = t('scan.found', { count });
  if (phase === 'done') return filtered && total ? t('scan.ofTotal', { found: keys, total }) : keys;
  return t(`scan.${phase}`, {
    found: !filtered && total && total > count ? t('scan.ofTotal', { found: keys, total }) : keys,
  });
}

function Summary() {
  const { listing, filter } = useBrowser();
  const { mode } = useOpenWorkspace().redis;
  if (!listing) return null;
  const summary = summaryOf(listing, Boolean(filter.search || filter.type));
  return <span className="figures">{mode === 'node' ? `${summary}, ${t('scan.oneNode')}` : summary}</span>;
}

function setLive(live: boolean): void {
  usePreferences.setState({ live });
  refresh();
}

function Actions() {
  const id = useBrowser(({ listing }) => listing?.id);
  const scanning = useBrowser(({ listing }) => listing?.phase === 'scanning');
  const updates = useBrowser(({ listing }) => listing?.updates ?? 'off');
  const live = usePreferences((preferences) => preferences.live);
  const readOnly = useReadOnly();
  return (
    <>
      <Tooltip label={t(`live.${updates}`)} refProp="rootRef">
        <Switch label={t('live.label')} checked={live} onChange={(event) => setLive(event.currentTarget.checked)} />
      </Tooltip>
      {id && scanning ? (
        <Button
          leftSection={<Square size={11} fill="currentColor" />}
          onClick={() => api.keys.stop({ listing: id }).catch(notifyError)}
        >
          {t('scan.stop')}
        </Button>
      ) : (
        <Button leftSection={<RotateCw size={14} />} onClick={refresh}>
          {t('scan.refresh')}
        </Button>
      )}
      <Button
        variant="filled"
        leftSection={<Plus size={14} />}
        disabled={readOnly}
        onClick={() => openDialog(<NewKeyDialog />)}
      >
        {t('form.newKey')}
      </Button>
      <MoreMenu label={t('bulk.actions')}>
        <Menu.Item leftSection={<ListPlus size={14} />} onClick={() => openDialog(<StringsDialog />)}>
          {t('strings.open')}
        </Menu.Item>
        <Menu.Item leftSection={<Upload size={14} />} disabled={readOnly} onClick={() => openDialog(<ImportDialog />)}>
          {t('import.open')}
        </Menu.Item>
        {id && (
          <>
            <Menu.Divider />
            <Menu.Label>{t('bulk.listed')}</Menu.Label>
            <BulkItems selection={{ listing: id }} />
          </>
        )}
      </MoreMenu>
    </>
  );
}

export function KeysScreen() {
  const { key, member, search } = useParams('keys');
  useEffect(() => (useBrowser.getState().listing ? catchUp(false) : scan()), []);
  useEffect(() => {
    if (search === undefined) return;
    setFilter({ search, glob: false, type: undefined });
    navigate('keys', { key, member });
  }, [search, key, member]);

  return (
    <>
      <ScreenHeader title={t('title')} detail={<Summary />} actions={<Actions />}>
        <FilterBar />
      </ScreenHeader>
      <SplitPane id="keys" initial={42}>
        <KeyBrowser activeKey={key} />
        <KeyPanel name={key} member={member} />
      </SplitPane>
    </>
  );
}
