import { type Bytes, joinBytes, showBytes, utf8 } from '../../shared/bytes.ts';
import type { RecordRef } from '../../shared/findings.ts';
import { firstItems } from '../../shared/pairs.ts';
import type { ColumnFormat, ColumnInfo, TableInfo } from '../../shared/tables.ts';
import { formatsOf } from '../model/mapping/id-spelling.ts';
import { Identity, type NameEncodings } from '../model/mapping/identity.ts';
import type { Mapping } from '../model/mapping/mapping.ts';
import { isUuidColumn } from '../model/mapping/types/kinds.ts';
import { keepsUtf8 } from '../model/mapping/types/latin1.ts';
import { orderOf } from '../model/mapping/types/uuid.ts';
import type { Layout } from '../stores/redis/layouts/layout.ts';
import { SCAN_COUNT } from '../stores/redis/layouts/list-records.ts';
import type { RedisStore } from '../stores/redis/store.ts';
import type { Database } from '../stores/sql/database.ts';
import { Table } from '../stores/sql/table.ts';

const SAMPLES = 50;
/** After the first key is found, or in all for a glance. */
const SCAN_CALLS = 20;

interface Sources {
  redis: RedisStore;
  sql: Database;
  layout: Layout;
  encodings: NameEncodings;
  quick: boolean;
}

const withFormat = (table: TableInfo, name: string, format: ColumnFormat | undefined): TableInfo => ({
  ...table,
  columns: table.columns.map((column) => (column.name === name && format ? { ...column, format } : column)),
});

async function sampleRefs({ redis, layout, encodings, quick }: Sources, identity: Identity): Promise<RecordRef[]> {
  const keys: Bytes[] = identity.onlyKey === undefined ? [] : [identity.onlyKey];
  let calls = 0;
  const match = encodings.key.chain === 'java' ? joinBytes(utf8('*'), identity.key.glob) : identity.glob;
  for await (const batch of keys.length ? [] : redis.scan({ match, count: SCAN_COUNT })) {
    keys.push(...batch.filter((key) => identity.fits(key)));
    if (keys.length >= SAMPLES || ((quick || keys.length) && ++calls === SCAN_CALLS)) break;
  }
  const { memberScan } = layout;
  const some = keys.slice(0, SAMPLES);
  if (!memberScan || !identity.member) return some.map((key) => ({ key }));
  const replies = await redis.batch<[Bytes, Bytes[]]>(
    some.slice(0, 5).map((key) => [memberScan, key, 0, 'COUNT', SAMPLES]),
  );
  return some.flatMap((key, at) => {
    const reply = replies[at];
    return Array.isArray(reply)
      ? firstItems(reply[1])
          .slice(0, SAMPLES)
          .map((member) => ({ key, member }))
      : [];
  });
}

/** How many records have a row when read by `identity`; then, as a fraction, how many at least could have one. */
async function score(table: Table | undefined, identity: Identity, refs: RecordRef[]): Promise<number> {
  const fits = (cell: Bytes, column?: ColumnInfo) =>
    !column?.charset || showBytes(cell).length <= (column.type.length ?? Infinity);
  const ids = refs
    .flatMap((ref) => identity.idsOf(ref).slice(0, 1))
    .filter((id) => id.every((cell, at) => fits(cell, identity.columns[at])));
  const rows = table ? await table.byIds(ids, (statement) => table.sql.rows(statement)) : [];
  return rows.filter(Boolean).length + ids.length / (refs.length + 1);
}

/** The format of an id column under which most keys have a row. The plain one wins a tie. */
async function formatByKeys(sources: Sources, { settings, zone }: Mapping, table: TableInfo, column: ColumnInfo) {
  const { like } = sources.encodings.key;
  const readings = formatsOf(column)
    .map((format) => ({
      format,
      identity: new Identity(settings, withFormat(table, column.name, format), zone, sources.encodings),
    }))
    // Only padded ids are spelled in a way that the search for a first key passed over.
    .filter(
      ({ format, identity }) => format === 'plain' || format === 'zerofill' || (like && identity.idsOfKey(like).length),
    );
  const [plain, other] = readings;
  if (!plain || !other) return undefined;
  const refs = await sampleRefs(sources, plain.identity);
  const { columns } = plain.identity;
  // The key of a list or a count names no one row.
  const rows = settings.rows ? undefined : new Table(sources.sql, table, columns, columns);
  const scores = await Promise.all(readings.map(({ identity }) => score(rows, identity, refs)));
  const best = scores.indexOf(Math.max(...scores));
  return best > 0 ? readings[best]?.format : undefined;
}

const formatByCells = (column: ColumnInfo, cells: Bytes[]): ColumnFormat | undefined =>
  isUuidColumn(column) ? orderOf(cells) : keepsUtf8(cells) ? 'utf8' : undefined;

async function firstRows(sql: Database, table: TableInfo, columns: ColumnInfo[]) {
  const key = table.columns.filter(({ name }) => table.uniqueKeys[0]?.includes(name));
  if (columns.length === 0 || key.length === 0) return undefined;
  const reader = new Table(sql, table, key, [...new Set([...key, ...columns])]);
  for await (const rows of reader.pages(undefined, () => SAMPLES)) {
    return (column: ColumnInfo) => rows.flatMap((row) => row[reader.positionOf(column.name)] ?? []);
  }
  return undefined;
}

/**
 * The mapping's table, with a `format` on each column that the application spells otherwise than SQL does: as the key
 * template says, or as the first rows and keys show. Without it a key would miss its row, and be saved as a second one.
 */
export async function withColumnFormats(sources: Sources, mapping: Mapping): Promise<TableInfo> {
  const { identity, bindings } = mapping;
  const placeholders = [...identity.key.placeholders, ...(identity.member?.placeholders ?? [])];
  const isSavedAsLatin1 = (column: ColumnInfo) =>
    column.charset === 'latin1' && mapping.settings.truth === 'redis' && !identity.columns.includes(column);
  const doubtful = bindings.columns.filter((column) => isUuidColumn(column) || isSavedAsLatin1(column));
  const cellsOf = await firstRows(sources.sql, mapping.table, doubtful);
  let { table } = mapping;
  for (const column of bindings.columns) {
    const placeholder = placeholders.find(({ position }) => identity.columns[position] === column);
    const format =
      placeholder?.spelling.format ??
      (cellsOf && doubtful.includes(column) ? formatByCells(column, cellsOf(column)) : undefined) ??
      (placeholder && (await formatByKeys(sources, mapping, table, column)));
    if (format && format !== 'plain') table = withFormat(table, column.name, format);
  }
  return table;
}
