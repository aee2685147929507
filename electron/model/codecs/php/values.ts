import type { ByteReader } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { instance, opaque } from '../objects.ts';
import { isoInZone, ZONE_WEIGHT } from '../times.ts';

/** An array whose keys count up from 0 is a list. */
export const phpArray = (members: Map<string, Value>): Value =>
  [...members.keys()].every((name, index) => name === String(index)) ? [...members.values()] : members;

/** The time in the members of a `DateTime`; undefined if they name none. */
export function timeOf(members: Map<string, Value>): string | undefined {
  const [date, zone] = [members.get('date'), members.get('timezone')];
  if (typeof date !== 'string' || typeof zone !== 'string' || date.length + zone.length > 100) return undefined;
  const local = date.replace(' ', 'T');
  return /^(?:[+-]\d\d:\d\d|Z)$/.test(zone) ? local + zone : isoInZone(local, zone);
}

export function phpObject(type: string, members: Map<string, Value>, reader: ByteReader): Value {
  if (members.has('date') && members.has('timezone_type')) {
    reader.countItem(ZONE_WEIGHT);
    return timeOf(members) ?? opaque(type, members);
  }
  // A private or protected property is prefixed with its class or a star, between NULs.
  return instance(
    type,
    Array.from(members, ([name, value]) => [name.slice(name.lastIndexOf('\0') + 1), value]),
  );
}
