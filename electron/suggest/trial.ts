import { itemAt } from '../../shared/batches.ts';
import { hasCode, KeyrowError } from '../../shared/errors.ts';
import { Identity, type NameEncodings } from '../mapping/identity.ts';
import type { Zone } from '../mapping/zone.ts';
import type { SqlStore } from '../sql/store.ts';
import { Table } from '../sql/table.ts';
import type { Candidate } from './candidates.ts';
import { pairInBestZone } from './conventions.ts';
import type { Family } from './families.ts';
import { isNamedBy } from './likeness.ts';
import { agrees, type Joined, type Pair } from './pairing.ts';
import type { Sampled } from './sources.ts';
import { countOf, MOSTLY } from './tally.ts';

export interface SqlSide {
  sql: SqlStore;
  serverZone: Zone;
  signal?: AbortSignal;
}

/** A candidate that the values support. */
export interface Trial {
  candidate: Candidate;
  identity: Identity;
  /** The records whose names spell an id, and those of them that have a row. */
  records: Sampled[];
  joined: (Joined & Sampled)[];
  pairs: Pair[];
  zone: Zone;
  /** How many values are equal, and their share of those compared, ids aside. */
  equal: number;
  agreement: number;
}

/** The surprise that is needed, in bits. Hundreds of tables are tried, so without a hint from the names it is high. */
const NEEDED = { named: 6, unnamed: 24 };

const sum = (pairs: Pair[], part: 'equal' | 'compared' | 'surprise') =>
  pairs.reduce((total, pair) => total + pair[part], 0);

function encodingsOf({ source: { key, member } }: Candidate): NameEncodings {
  const of = (family?: Family) => ({ chain: family?.chain ?? 'text', like: family?.names[0]?.raw });
  return { key: of(key), member: of(member) };
}

async function join(candidate: Candidate, identity: Identity, sample: Sampled[], { sql, signal }: SqlSide) {
  const records = sample.flatMap((record) =>
    identity
      .idsOf(record.ref)
      .slice(0, 1)
      .map((id) => ({ ...record, id })),
  );
  if (records.length < MOSTLY * sample.length) return { records, joined: [] };
  const table = new Table(sql, candidate.table, identity.columns, identity.columns).whole();
  const rows = await table.byIds(
    records.map(({ id }) => id),
    (statement) => sql.rows(statement, signal),
  );
  const joined = records.flatMap((record, at) => {
    const row = itemAt(rows, at);
    if (!row || table.idText(row) !== table.idText(record.id)) return [];
    const cells = new Map(table.columns.map((column, position) => [column, itemAt(row, position)]));
    return [{ ...record, cells, fields: candidate.contents.fieldsOf(record.stored) }];
  });
  return { records, joined };
}

/** A sorted set of update times tells a writer what to save. Its scores match a time column only until a record changes. */
const isChangeIndex = ({ source, templates }: Candidate, [score]: Pair[]): boolean =>
  source.layout === 'zset-member' &&
  /^(?:datetime|timestamp)$/.test(score?.column.dataType ?? '') &&
  /updat|modif|chang|dirty|stamp|sync/i.test(templates.key);

async function run(candidate: Candidate, sample: Sampled[], side: SqlSide): Promise<Trial | undefined> {
  const { table, templates, words, source, contents } = candidate;
  const identity = new Identity({ table: table.name, ...templates }, table, side.serverZone, encodingsOf(candidate));
  const { records, joined } = await join(candidate, identity, sample, side);
  // A template that takes words for ids would claim keys that belong to something else.
  if (joined.length === 0 || (source.key.guesses.length > 0 && 2 * joined.length < records.length)) return undefined;

  const named = table.columns.filter((column) => contents.isSingle && isNamedBy(words, column.name));
  const { pairs, zone } = pairInBestZone(joined, [...new Set([...named, ...table.columns])], side.serverZone);
  const values = pairs.filter((pair) => pair.compared > 0 && !identity.columns.includes(pair.column));
  if (isChangeIndex(candidate, values)) return undefined;
  const isNamed = isNamedBy(words, table.name) || values.some((pair) => named.includes(pair.column));
  const enoughFields = countOf(values, agrees) * (isNamed ? 4 : 2) > values.length;
  if (!enoughFields || sum(values.filter(agrees), 'surprise') < NEEDED[isNamed ? 'named' : 'unnamed']) return undefined;
  const equal = sum(values, 'equal');
  return { candidate, identity, records, joined, pairs, zone, equal, agreement: equal / sum(values, 'compared') };
}

/**
 * Holds records against a candidate's rows. That rows exist proves nothing, since small ids are in every table: values
 * must agree beyond chance. A table that cannot be read, or cannot take such ids, supports nothing.
 */
export const tryOut = (candidate: Candidate, sample: Sampled[], side: SqlSide): Promise<Trial | undefined> =>
  run(candidate, sample, side).catch((error) => {
    if (!(error instanceof KeyrowError) || hasCode(error, 'connection')) throw error;
    return undefined;
  });
