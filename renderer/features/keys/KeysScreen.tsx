import { Button, Group, Menu, NativeSelect, SegmentedControl, Switch, TextInput, Tooltip } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { ListPlus, Plus, RotateCw, Square, Upload } from 'lucide-react';
import { useEffect, useState } from 'react';
import { arrangementSchema, type ListingState } from '../../../shared/keys/listing.ts';
import { KEY_TYPES } from '../../../shared/keys/values.ts';
import { api } from '../../api/client.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { IconTextButton, MenuItem, MoreMenu } from '../../ui/buttons.tsx';
import { notifyError } from '../../ui/notify.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import { BulkItems } from './BulkItems.tsx';
import { KeyBrowser } from './browser/KeyBrowser.tsx';
import { openDialog } from './dialogs/Dialog.tsx';
import { ImportDialog, NewKeyDialog, StringsDialog } from './dialogs/new-keys.tsx';
import { catchUp } from './edit.tsx';
import { KeyPanel } from './panel/KeyPanel.tsx';
import { DecoderSelect, Options } from './parts.tsx';
import { refresh, scan, setFilter, useBrowser, usePreferences, useReadOnly } from './store.ts';
import { t } from './text.ts';

const isSeparator = (text: string) => arrangementSchema.shape.separator.safeParse(text).success;

function SeparatorInput() {
  const [text, setText] = useState(usePreferences.getState().separator);
  function change(separator: string) {
    setText(separator);
    if (isSeparator(separator)) usePreferences.setState({ separator });
  }
  return (
    <TextInput
      label={t('filter.separator')}
      value={text}
      error={!isSeparator(text) && t('filter.badSeparator')}
      onChange={(event) => change(event.currentTarget.value)}
    />
  );
}

function FilterBar() {
  const filter = useBrowser((browser) => browser.filter);
  const tree = usePreferences((preferences) => preferences.tree);
  const [typed, setTyped] = useState(filter.search);
  const searchSoon = useDebouncedCallback((search: string) => setFilter({ search }), 250);
  useEffect(() => setTyped(filter.search), [filter.search]);

  return (
    <Group gap="xs" wrap="nowrap">
      <SearchInput
        label={t('filter.search')}
        placeholder={t(filter.glob ? 'filter.globSearch' : 'filter.search')}
        flex={1}
        maw={420}
        value={typed}
        onChange={(search) => {
          setTyped(search);
          searchSoon(search);
        }}
        onKeyDown={(event) => {
          if (event.key === 'Enter') searchSoon.flush();
          if (event.key === 'ArrowDown') document.querySelector<HTMLElement>('[data-keys] [role=grid]')?.focus();
        }}
      />
      <SegmentedControl
        aria-label={t('filter.mode')}
        data={t.options('filter', ['literal', 'glob'])}
        value={filter.glob ? 'glob' : 'literal'}
        onChange={(mode) => setFilter({ glob: mode === 'glob' })}
      />
      <NativeSelect
        aria-label={t('filter.type')}
        data={[{ value: '', label: t('filter.anyType') }, ...t.options('types', KEY_TYPES)]}
        value={filter.type ?? ''}
        onChange={(event) => setFilter({ type: event.currentTarget.value || undefined })}
      />
      <SegmentedControl
        aria-label={t('filter.view')}
        data={t.options('filter', ['tree', 'list'])}
        value={tree ? 'tree' : 'list'}
        onChange={(view) => usePreferences.setState({ tree: view === 'tree' })}
      />
      <Options label={t('filter.options')}>
        <SeparatorInput />
        <DecoderSelect
          label={t('decoders.key')}
          value={filter.decoder}
          onChange={(decoder) => setFilter({ decoder })}
        />
      </Options>
    </Group>
  );
}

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
        <IconTextButton icon={RotateCw} label={t('scan.refresh')} onClick={refresh} />
      )}
      <IconTextButton
        icon={Plus}
        label={t('form.newKey')}
        variant="filled"
        disabled={readOnly}
        onClick={() => openDialog(<NewKeyDialog />)}
      />
      <MoreMenu label={t('bulk.actions')}>
        <MenuItem icon={ListPlus} label={t('strings.open')} onClick={() => openDialog(<StringsDialog />)} />
        <MenuItem
          icon={Upload}
          label={t('import.open')}
          disabled={readOnly}
          onClick={() => openDialog(<ImportDialog />)}
        />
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
