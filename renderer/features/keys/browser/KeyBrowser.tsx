import { Anchor, Button } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { KeyRound, SearchX } from 'lucide-react';
import { type KeyboardEvent, useEffect, useMemo, useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { ListingRow, ListingState } from '../../../../shared/keys/listing.ts';
import { DataTable } from '../../../ui/DataTable.tsx';
import { MoreMenu } from '../../../ui/MoreMenu.tsx';
import { EmptyState, ErrorNote, ErrorState, LoadingState } from '../../../ui/states.tsx';
import { BulkItems } from '../BulkItems.tsx';
import { Footer } from '../parts.tsx';
import { previewDelete } from '../plans.ts';
import { refresh, toggleFolder, useBrowser, usePreferences, useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { keyColumns } from './key-columns.tsx';
import { useKeyRows } from './key-rows.ts';
import { useRevealKey } from './reveal-key.ts';
import { UpdatesLine } from './UpdatesLine.tsx';

const SIZE_FROM_WIDTH = 460;

const rowId = (row: ListingRow): string => (row.kind === 'key' ? `key ${row.key}` : `folder ${row.prefix}`);

function Nothing({ complete }: { complete: boolean }) {
  const { search, glob, type } = useBrowser((browser) => browser.filter);
  if (!complete) return <EmptyState icon={SearchX} title={t('table.noMatchYet')} />;
  if (!search && !type) {
    return (
      <EmptyState icon={KeyRound} title={t('table.empty')}>
        {t('table.emptyAdvice')}
      </EmptyState>
    );
  }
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
          <Anchor component="button" inherit onClick={() => setHeld(false)}>
            {t('live.show')}
          </Anchor>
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
