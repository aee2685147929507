import { Button } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { KeyRound, SearchX } from 'lucide-react';
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { ListingRow, ListingState } from '../../../../shared/keys/listing.ts';
import { api } from '../../../api/client.ts';
import { LinkButton, MoreMenu } from '../../../ui/buttons.tsx';
import { confirm } from '../../../ui/confirm.tsx';
import { DataTable, type DataTableHandle } from '../../../ui/DataTable.tsx';
import { notifyError } from '../../../ui/notify.ts';
import { EmptyState, ErrorNote, ErrorState, LoadingState } from '../../../ui/states.tsx';
import { useOpenWorkspace } from '../../workspace/store.ts';
import { BulkItems } from '../BulkItems.tsx';
import { previewDelete } from '../edit.tsx';
import { Footer } from '../parts.tsx';
import { openFoldersOf, openKey, refresh, toggleFolder, useBrowser, usePreferences, useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { keyColumns } from './key-columns.tsx';
import { type Layout, useKeyRows } from './key-rows.ts';

/** Brings a key that was opened from elsewhere into view, once. `pick` opens one from the table, where it is in view. */
function useRevealKey(layout: Layout | undefined, key: Bytes | undefined, total: number) {
  const table = useRef<DataTableHandle>(null);
  const inView = useRef<Bytes>(undefined);

  useEffect(() => {
    if (key !== undefined && key !== inView.current) openFoldersOf(key);
  }, [key]);

  useEffect(() => {
    if (!layout || key === undefined || key === inView.current) return;
    const leaving = new AbortController();
    api.keys.locate({ listing: layout.listing.id, key }, { signal: leaving.signal }).then(
      (place) => {
        // Other totals mean that the rows on screen are about to be replaced.
        if (place.index < 0 || place.total !== total) return;
        // Until the scan ends, keys that are still to come move it.
        if (layout.listing.phase !== 'scanning') inView.current = key;
        table.current?.reveal(place.index);
      },
      // The table itself reports a listing that cannot be read.
      () => {},
    );
    return () => leaving.abort();
  }, [layout, key, total]);

  function pick(picked: Bytes) {
    inView.current = picked;
    openKey(picked);
  }

  return { table, pick };
}

async function turnOn(flags: string, server: string): Promise<void> {
  const question = { title: t('live.askTitle'), body: t('live.askBody', { flags, server }), act: t('live.askAct') };
  if (!(await confirm(question))) return;
  await api.sync.addNotificationFlags({ flags });
  refresh();
}

/** Says whether the list follows Redis, and offers the remedy where it does not. */
function UpdatesLine({ listing: { updates, missingFlags } }: { listing: ListingState }) {
  const { label, readOnly } = useOpenWorkspace().redis;
  return (
    <Footer>
      <span>{t(`live.${updates}`)}</span>
      {updates === 'missed' && <LinkButton onClick={refresh}> {t('scan.refresh')}</LinkButton>}
      {missingFlags && !readOnly && (
        <LinkButton onClick={() => turnOn(missingFlags, label).catch(notifyError)}> {t('live.turnOn')}</LinkButton>
      )}
    </Footer>
  );
}

const SIZE_FROM_WIDTH = 460;

const rowId = (row: ListingRow): string => (row.kind === 'key' ? `key ${row.key}` : `folder ${row.prefix}`);

function Nothing({ complete }: { complete: boolean }) {
  const { search, glob, type } = useBrowser((browser) => browser.filter);
  if (!complete) return <EmptyState icon={SearchX} title={t('table.noMatchYet')} />;
  if (!search && !type) return <EmptyState icon={KeyRound} {...t.withAdvice('table.empty')} />;
  return (
    <EmptyState icon={SearchX} title={t('table.noMatch')}>
      {search && t(glob ? 'table.globAdvice' : 'table.literalAdvice')}
    </EmptyState>
  );
}

function KeyTable({ listing, activeKey }: { listing: ListingState; activeKey?: Bytes }) {
  const [held, setHeld] = useState(false);
  const [selected, setSelected] = useState<ReadonlyMap<string, ListingRow>>(new Map());
  const tree = usePreferences((preferences) => preferences.tree);
  const edits = useBrowser((browser) => browser.edits);
  const readOnly = useReadOnly();
  const { rows, behind, complete, layout } = useKeyRows(listing, held);
  const { table, pick } = useRevealKey(layout, activeKey, rows.total);
  const { ref, width } = useElementSize();
  const narrow = width < SIZE_FROM_WIDTH;
  const columns = useMemo(
    () => keyColumns({ listing: listing.id, complete, tree, narrow }),
    [listing.id, complete, tree, narrow],
  );
  const keys = [...selected.values()].flatMap((row) => (row.kind === 'key' ? [row.key] : []));
  // biome-ignore lint/correctness/useExhaustiveDependencies: what was held or selected means nothing after either
  useEffect(() => {
    setHeld(false);
    setSelected(new Map());
  }, [listing.id, edits]);

  function onRowKeyDown(event: KeyboardEvent, row: ListingRow) {
    if (row.kind === 'folder' && event.key === (row.open ? 'ArrowLeft' : 'ArrowRight')) toggleFolder(row.prefix);
    if (event.key !== 'Delete' || readOnly) return;
    if (keys.length > 0) void previewDelete({ keys });
    else void previewDelete(row.kind === 'key' ? { keys: [row.key] } : { listing: listing.id, folder: row.prefix });
  }

  const hold = () => setHeld(rows.total > 0);
  return (
    <>
      {listing.error && <ErrorNote m="xs" error={listing.error} onRetry={refresh} />}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only notices that the user is among the rows */}
      <div
        className="fill"
        ref={ref}
        data-keys
        onPointerMove={hold}
        onKeyDown={hold}
        onPointerLeave={() => setHeld(false)}
        onBlur={() => setHeld(false)}
      >
        <DataTable
          ref={table}
          name="keys"
          label={t('table.label')}
          columns={columns}
          rows={rows}
          rowId={rowId}
          activeId={activeKey === undefined ? null : `key ${activeKey}`}
          onActivate={(row) => row.kind === 'key' && pick(row.key)}
          onOpen={(row) => (row.kind === 'key' ? pick(row.key) : toggleFolder(row.prefix))}
          onRowKeyDown={onRowKeyDown}
          selection={{
            rows: selected,
            onChange: (next) => setSelected(new Map([...next].filter(([, row]) => row.kind === 'key'))),
          }}
          empty={<Nothing complete={listing.phase === 'done'} />}
        />
      </div>
      {keys.length > 0 ? (
        <Footer>
          <span>{t('table.selected', { count: keys.length })}</span>
          <Button onClick={() => setSelected(new Map())}>{t('table.clear')}</Button>
          <MoreMenu label={t('table.selectedActions')}>
            <BulkItems selection={{ keys }} />
          </MoreMenu>
        </Footer>
      ) : held && behind ? (
        <Footer>
          <span>{t('live.held')}</span>
          <LinkButton onClick={() => setHeld(false)}> {t('live.show')}</LinkButton>
        </Footer>
      ) : (
        <UpdatesLine listing={listing} />
      )}
    </>
  );
}

export function KeyBrowser({ activeKey }: { activeKey?: Bytes }) {
  const { listing, error } = useBrowser();
  if (error) return <ErrorState error={error} onRetry={refresh} />;
  return listing ? <KeyTable listing={listing} activeKey={activeKey} /> : <LoadingState />;
}
