import { Anchor, Button, CloseButton, Group, Text, Title } from '@mantine/core';
import { ArrowUpRight } from 'lucide-react';
import type { Ref } from 'react';
import type { Holders, RowId, RowPage, TableCell } from '../../../shared/api/tables.ts';
import { itemAt } from '../../../shared/batches.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { api } from '../../api/client.ts';
import { useCall, useStream } from '../../ui/calls.ts';
import type { DataTableHandle } from '../../ui/DataTable.tsx';
import { formatPercent } from '../../ui/format.ts';
import { ErrorState } from '../../ui/states.tsx';
import { settleMsOf } from '../compare/store.ts';
import type { TableReference } from '../mappings/offers.ts';
import { ensureTruth } from '../mappings/truth.tsx';
import { openPlan } from '../plans/open-plan.ts';
import { HolderList } from './Holders.tsx';
import { cellIn, follow, linkBy, textOf } from './links.ts';
import { CellValue } from './row-columns.tsx';
import classes from './tables.module.css';
import { t } from './text.ts';

interface LinkProps {
  link: TableReference;
  label: string;
  onClick(): void;
}

function TableLink({ link, label, onClick }: LinkProps) {
  return (
    <Anchor
      component="button"
      className={classes.link}
      title={link.declared ? undefined : t('row.byName')}
      onClick={onClick}
    >
      <ArrowUpRight size={13} />
      {label}
    </Anchor>
  );
}

/** A row's values, with links to the rows that it refers to and to those that refer to it. */
function Values({ table, row, links }: { table: TableInfo; row: TableCell[]; links: TableReference[] }) {
  const parentsOf = (column: string) =>
    links
      .filter((link) => link.table === table.name && link.columns.at(-1) === column)
      .map((link) => {
        const to = linkBy(table, row, link.columns, link.parent, link.parentColumns);
        const key = `${link.parent} ${link.columns}`;
        return (
          to && (
            <TableLink key={key} link={link} label={link.parent} onClick={() => follow({ ...to.rows, row: to.id })} />
          )
        );
      });
  const children = links
    .filter(({ parent }) => parent === table.name)
    .flatMap((link) => {
      const to = linkBy(table, row, link.parentColumns, link.table, link.columns);
      const label = `${link.table}.${link.columns.join(', ')}`;
      return to ? <TableLink key={label} link={link} label={label} onClick={() => follow(to.rows)} /> : [];
    });
  return (
    <dl>
      {children.length > 0 && (
        <div>
          <dt>{t('row.children')}</dt>
          <dd>{children}</dd>
        </div>
      )}
      {table.columns.map(({ name, declared }, at) => (
        <div key={name}>
          <dt className="mono" title={declared}>
            {name}
          </dt>
          <dd>
            <CellValue cell={itemAt(row, at)} wrap /> {parentsOf(name)}
          </dd>
        </div>
      ))}
    </dl>
  );
}

async function evict(table: string, row: RowId, { listed }: Holders) {
  for (const mapping of new Set(listed.flatMap(({ mapping, kept }) => (kept ? [] : mapping)))) {
    if (!(await ensureTruth(mapping))) return;
  }
  await openPlan({ title: t('keys.evictTitle'), plan: (signal) => api.tables.evict({ table, row }, { signal }) });
}

const summaryOf = ({ total, differing, isDone, progress }: Holders): string =>
  [
    total > 0 && t('keys.count', { count: total }),
    differing > 0 && t('keys.differing', { count: differing }),
    !isDone && t('keys.progress', { progress: formatPercent(progress) }),
  ]
    .filter(Boolean)
    .join(' · ');

interface Props {
  page: Pick<RowPage, 'table' | 'key'>;
  id: RowId;
  links: TableReference[];
  revision: unknown;
  keys: Ref<DataTableHandle>;
  onClose(): void;
}

/** A row beside every key that holds it. */
export function RowPanel({ page: { table, key }, id, links, revision, keys, onClose }: Props) {
  const input = { table: table.name, row: id };
  const asked = [JSON.stringify(id)];
  const { data: row, error, reload } = useCall((signal) => api.tables.row(input, { signal }), asked, revision);
  const search = useStream(
    (signal) => api.tables.holders({ ...input, settleMs: settleMsOf() }, { signal }),
    asked,
    revision,
  );
  const holders = search.error ? undefined : search.data;
  const name =
    row && key.map((column) => `${column} = ${textOf(cellIn(table, row, column) ?? { bytes: null })}`).join(', ');

  return (
    <section className="fill" aria-label={t('row.label')}>
      <Group className={classes.rowHeader} gap="xs" wrap="nowrap">
        <Title order={2} className="clip">
          {name || t('row.label')}
        </Title>
        <Text c="dimmed" className="clip figures" flex="1 0 auto">
          {holders && summaryOf(holders)}
        </Text>
        {holders && holders.evictable > 0 && (
          <Button onClick={() => evict(table.name, id, holders)}>
            {t('keys.evict', { count: holders.evictable })}
          </Button>
        )}
        <CloseButton aria-label={t('row.close')} onClick={onClose} />
      </Group>
      {error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : (
        <div className={classes.sides}>
          <HolderList {...search} grid={keys} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
          <div className={classes.values} tabIndex={0}>
            {row && <Values table={table} row={row} links={links} />}
          </div>
        </div>
      )}
    </section>
  );
}
