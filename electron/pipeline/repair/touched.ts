import type { Bytes } from '../../../shared/bytes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { firstItems, secondItems } from '../../../shared/pairs.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import type { Command } from '../../stores/redis/store.ts';
import { sameTable } from '../../stores/sql/catalog.ts';
import type { Table } from '../../stores/sql/table.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Change } from '../history/change.ts';
import { RecordChange } from '../history/record-change.ts';

/** The fields or members that a command writes. */
function membersIn([name, , ...args]: Command): unknown[] {
  if (name === 'HSET' || name === 'HSETNX') return firstItems(args);
  if (name === 'HDEL' || name === 'ZREM') return args;
  if (name === 'HINCRBY' || name === 'HINCRBYFLOAT') return args.slice(0, 1);
  const scoresFrom = args.findIndex((argument) => !/^(NX|XX|GT|LT|CH|INCR)$/.test(String(argument)));
  return name === 'ZADD' || name === 'ZINCRBY' ? secondItems(args.slice(scoresFrom)) : [];
}

/** Where a mapping's id columns stand in the ids of `table`'s rows. Undefined if those ids do not name its records. */
function idPlacesIn(table: Table, { mapping }: BoundMapping): number[] | undefined {
  const names = table.idColumns.map(({ name }) => name);
  const places = mapping.identity.columns.map(({ name }) => names.indexOf(name));
  const isTable = ({ location }: TableInfo) => sameTable(location, table.info.location);
  return isTable(mapping.table) && !mapping.relatedTables.some(isTable) && !places.includes(-1) ? places : undefined;
}

/** Whether a mapping may read `table`'s rows though their ids do not name its records. */
export function readsUnnamed(bound: BoundMapping, table: Table): boolean {
  const read = [bound.mapping.table, ...bound.mapping.relatedTables];
  return (
    !idPlacesIn(table, bound) && read.some(({ isView, location }) => isView || sameTable(location, table.info.location))
  );
}

/** The records of a mapping that changes made by hand have touched, on either side. Rows are those of `table`. */
export function touchedRecords(bound: BoundMapping, changes: Change[], table?: Table): RecordRef[] {
  const { identity } = bound.mapping;
  const places = table && idPlacesIn(table, bound);
  const refs = changes.flatMap((change): RecordRef[] => {
    if (change.side === 'sql') {
      const ref = places && identity.refOf(places.map((place) => change.forward.id[place] ?? null));
      return ref ? [ref] : [];
    }
    if (change instanceof RecordChange) return [change.states.ref];
    const { forward, backward } = change;
    const keys = [forward.key, ...(forward.otherKeys ?? [])];
    if (!identity.member) return keys.map((key) => ({ key }));
    const members = new Set([...forward.writes, ...(backward?.writes ?? [])].flatMap(membersIn));
    return keys.flatMap((key) => [...members].map((member) => ({ key, member: String(member) as Bytes })));
  });
  return refs.filter((ref) => identity.idsOf(ref).length > 0);
}
