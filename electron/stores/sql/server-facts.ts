import { FixedOffsetZone } from 'luxon';
import { DAY, Zone, zoneNames } from '../../model/mapping/zone.ts';
import type { Database } from './database.ts';

const YEAR = 365.25 * DAY;

/** Weekly through the past year, then twice a year back to 1971. */
function probeInstants(): number[] {
  const now = Math.floor(Date.now() / 1000);
  const weeks = Array.from({ length: 53 }, (_, week) => now - week * 7 * DAY);
  const seasons = Array.from({ length: Math.floor((2 * now) / YEAR) - 4 }, (_, half) =>
    Math.floor((1.04 + half / 2) * YEAR),
  );
  return [...weeks, ...seasons.reverse()];
}

/**
 * The zone that the URL names, or else the one that the server keeps. A server often knows only an abbreviation, and
 * `CST` is three zones, so this asks it for its offset at many instants and takes the zone that agrees furthest back.
 */
export async function serverZone(sql: Database): Promise<string> {
  if (sql.timezone) return sql.timezone;
  const instants = probeInstants();
  const [named = '', ...cells] = await sql.server.zoneOffsets(instants);
  const offsets = cells.map(Number);
  const hours = (offsets[0] ?? 0) / 3600;
  const fixed =
    Number.isInteger(hours) && hours !== 0 && hours >= -12 ? [`Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}`] : [];
  // A server fixed at +03:30 never had the summer time that Tehran did.
  const unnamed = FixedOffsetZone.instance(Math.round(hours * 60)).name;

  let best = { name: unnamed, agreed: 0 };
  for (const name of [...zoneNames().filter((known) => known === named), 'UTC', ...fixed, ...zoneNames(), unnamed]) {
    const zone = new Zone(name);
    const firstMiss = instants.findIndex((instant, index) => zone.offsetAt(instant) !== offsets[index]);
    if (firstMiss === -1) return name;
    if (firstMiss > best.agreed) best = { name, agreed: firstMiss };
  }
  return best.name;
}

/** Whether the server copies another, and so may lag. An account that may not ask goes by `read_only`. */
export const isReplica = async (sql: Database): Promise<boolean> =>
  (await sql.server.hasSource()) || sql.server.isReadOnly();

/** Such a server takes writes that its primary never gets. */
export const isWritableReplica = async (sql: Database): Promise<boolean> =>
  (await sql.server.hasSource()) && !(await sql.server.isReadOnly());
