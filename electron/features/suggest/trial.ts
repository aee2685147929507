import { itemAt } from '../../../shared/batches.ts';
import { Identity } from '../../model/mapping/identity.ts';
import type { Zone } from '../../model/mapping/zone.ts';
import { Table } from '../../stores/sql/table.ts';
import type { Candidate } from './candidates.ts';
import { pairInBestZone } from './conventions.ts';
import { isNamedBy } from './likeness.ts';
import { isConvincing, type Joined, type Pair } from './pairing.ts';
import { type Context, unlessUnfit } from './row-sample.ts';
import { encodingsOf, type Sampled } from './sources.ts';
import { MOSTLY } from './tally.ts';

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

const sum = (pairs: Pair[], part: 'equal' | 'compared') => pairs.reduce((total, pair) => total + pair[part], 0);

/** The sampled records whose names spell an id under a candidate's templates, and those of them that have a row. */
export async function joinRows(candidate: Candidate, sample: Sampled[], { sql, serverZone, signal }: Context) {
  const identity = new Identity(candidate.templates, candidate.table, serverZone, encodingsOf(candidate.source));
  const records = sample.flatMap((record) =>
    identity
      .idsOf(record.ref)
      .slice(0, 1)
      .map((id) => ({ ...record, id })),
  );
  if (records.length < MOSTLY * sample.length) return { identity, records, joined: [] };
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
  return { identity, records, joined };
}

/** A sorted set of update times tells a writer what to save. Its scores match a time column only until a record changes. */
const isChangeIndex = ({ source, templates }: Candidate, [score]: Pair[]): boolean =>
  source.layout === 'zset-member' &&
  /^(?:datetime|timestamp)$/.test(score?.column.type.kind ?? '') &&
  /updat|modif|chang|dirty|stamp|sync/i.test(templates.key);

async function run(candidate: Candidate, sample: Sampled[], side: Context): Promise<Trial | undefined> {
  const { table, words, source, contents } = candidate;
  const { identity, records, joined } = await joinRows(candidate, sample, side);
  // A template that takes words for ids would claim keys that belong to something else.
  if (joined.length === 0 || (source.key.guesses.length > 0 && 2 * joined.length < records.length)) return undefined;

  const named = table.columns.filter((column) => contents.isSingle && isNamedBy(words, column.name));
  const { pairs, zone } = pairInBestZone(joined, [...new Set([...named, ...table.columns])], side.serverZone);
  const values = pairs.filter((pair) => pair.compared > 0 && !identity.columns.includes(pair.column));
  if (isChangeIndex(candidate, values)) return undefined;
  const isNamed = isNamedBy(words, table.name) || values.some((pair) => named.includes(pair.column));
  if (!isConvincing(values, isNamed)) return undefined;
  const equal = sum(values, 'equal');
  return { candidate, identity, records, joined, pairs, zone, equal, agreement: equal / sum(values, 'compared') };
}

/**
 * Holds records against a candidate's rows. That rows exist proves nothing, since small ids are in every table: values
 * must agree beyond chance.
 */
export const tryOut = (candidate: Candidate, sample: Sampled[], side: Context): Promise<Trial | undefined> =>
  run(candidate, sample, side).catch(unlessUnfit);
