import type { ColumnInfo } from '../../../shared/tables.ts';
import { cellMoment } from '../../model/mapping/types/dates.ts';
import { columnType } from '../../model/mapping/types/index.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { parseMoment, secondsOf } from '../../model/mapping/types/moment.ts';
import { Zone, zoneNames } from '../../model/mapping/zone.ts';
import { isNullWord, type Joined, type Pair, pairUp, valuesOf } from './pairing.ts';
import { countOf, largestFirst, MOSTLY, mostly } from './tally.ts';

const QUARTER_HOUR = 900;
const WIDEST_OFFSET = 14 * 3600;
const LOOKED_AT = 24;
const ZONES_TRIED = 12;

let zones: Zone[] | undefined;

/** Zones that would make a field equal to a time column, if the two differ as only a zone makes times differ. */
function* zonesExplaining(joined: Joined[], field: string, column: ColumnInfo, current: Zone): Generator<Zone> {
  const values = valuesOf(joined, field, column).slice(0, LOOKED_AT);
  const isShifted = ({ held, cell }: (typeof values)[number]) => {
    const [redis, sql] = [parseMoment(held.value), cellMoment(cell)];
    if (!redis || !sql || (redis.offset === undefined) === (sql.offset === undefined)) return false;
    const shift = Math.abs(secondsOf(redis.nanos) - secondsOf(sql.nanos));
    return shift <= WIDEST_OFFSET && (shift + 1) % QUARTER_HOUR <= 2;
  };
  const unequalIn = (zone: Zone) => {
    const type = columnType(column, zone);
    return ({ held, cell }: (typeof values)[number]) => !type.match(held, cell);
  };
  const shifted = values.filter(isShifted);
  const [wrong] = shifted.filter(unequalIn(current));
  if (!wrong || shifted.length < MOSTLY * values.length) return;
  zones ??= zoneNames().map((name) => new Zone(name));
  let left = ZONES_TRIED;
  for (const zone of zones) {
    if (unequalIn(zone)(wrong) || mostly(shifted, unequalIn(zone))) continue;
    yield zone;
    if (!shifted.some(unequalIn(zone)) || --left === 0) return;
  }
}

const totalEqual = (pairs: Pair[]) => pairs.reduce((sum, pair) => sum + pair.equal, 0);

/** Pairs fields with columns in the zone in which most values agree: the server's, unless another does better. */
export function pairInBestZone(
  joined: Joined[],
  columns: ColumnInfo[],
  serverZone: Zone,
): { pairs: Pair[]; zone: Zone } {
  let best = { zone: serverZone, pairs: pairUp(joined, columns, serverZone) };
  const fields = new Set(joined.slice(0, LOOKED_AT).flatMap((record) => [...record.fields.keys()]));
  for (const pair of best.pairs) fields.delete(pair.field);
  for (const column of columns.filter((each) => ['datetime', 'timestamp', 'date'].includes(kindOf(each)))) {
    const own = best.pairs.find((pair) => pair.column === column);
    for (const field of own ? [own.field] : fields) {
      for (const zone of zonesExplaining(joined, field, column, best.zone)) {
        const pairs = pairUp(joined, columns, zone);
        if (totalEqual(pairs) > totalEqual(best.pairs)) best = { zone, pairs };
      }
    }
  }
  return best;
}

/** The text that stands in Redis where the column is NULL. An empty one may be a stale value, so it must recur. */
export function nullMarker(joined: Joined[], pairs: Pair[]): string | undefined {
  const forNull = pairs.flatMap(({ field, column }) =>
    joined
      .filter(({ cells }) => cells.get(column) === null)
      .map(({ fields }) => ({ column, value: fields.get(field)?.value })),
  );
  const words = forNull.flatMap(({ value }) => (isNullWord(value) ? [value] : []));
  if (words.length > 0) return largestFirst(words, String)[0]?.[0];
  const inText = forNull.filter(({ column }) => kindOf(column) === 'text');
  const empty = countOf(inText, ({ value }) => value === '');
  return empty >= 3 && empty >= MOSTLY * inText.length ? '' : undefined;
}
