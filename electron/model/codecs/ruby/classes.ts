import { LosslessNumber } from 'lossless-json';
import { type Bytes, toArray } from '../../../../shared/bytes.ts';
import { ByteReader } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { opaque } from '../objects.ts';
import { decimal } from '../scalars.ts';
import { isoDate, isoInstant, isoTime } from '../times.ts';

type Members = Map<string, Value>;

const numberOf = (value: Value | undefined) => (value instanceof LosslessNumber ? Number(value.value) : Number.NaN);

/** Two words of bit fields, in UTC. What is finer than a microsecond lies beside them, as a fraction. */
function time(bytes: Bytes, variables: Members): Value {
  const words = new ByteReader(bytes, 'Ruby Marshal');
  const [date, clock] = [words.littleEndian(4), words.littleEndian(4)];
  const year = numberOf(variables.get('year')) || 1900 + ((date >>> 14) & 0xffff);
  const nanos = Math.floor(numberOf(variables.get('nano_num')) / numberOf(variables.get('nano_den'))) || 0;
  const day = isoDate(year, ((date >>> 10) & 15) + 1, (date >>> 5) & 31);
  return `${day}T${isoTime(date & 31, clock >>> 26, (clock >>> 20) & 63, (clock & 0xfffff) * 1000 + nanos)}Z`;
}

/** Its precision, then digits as in `0.225e2`. */
function bigDecimal(text: string): Value {
  const [, sign = '', digits, exponent = 0] = /^\d+:(-?)0\.(\d{1,1000})(?:e(-?\d{1,9}))?$/i.exec(text) ?? [];
  if (digits === undefined) return text.replace(/^\d+:/, '');
  const scale = Number(digits) === 0 ? 0 : digits.length - Number(exponent);
  const zeros = scale < 0 && scale > -100 ? -scale : 0;
  return decimal(BigInt(sign + digits + '0'.repeat(zeros)), scale + zeros);
}

/** An object that wrote itself as bytes, by `_dump`. */
export function fromBytes(type: string, bytes: Bytes, variables: Members): Value {
  if (type === 'Time') return time(bytes, variables);
  return type === 'BigDecimal' ? bigDecimal(bytes) : opaque(type, [['data', toArray(bytes)]]);
}

const JULIAN_DAY_OF_1970 = 2_440_588;

/** Ruby names a day before the calendar reform, such as MySQL's least, `1000-01-01`, by the Julian calendar. */
function julianDate(julianDay: number): string {
  const days = julianDay + 32_082;
  const years = Math.floor((4 * days + 3) / 1461);
  const sinceMarch = days - Math.floor((1461 * years) / 4);
  const month = Math.floor((5 * sinceMarch + 2) / 153);
  const day = sinceMarch - Math.floor((153 * month + 2) / 5) + 1;
  return isoDate(years - 4800 + Math.floor(month / 10), ((month + 2) % 12) + 1, day);
}

function date(data: Value[], hasTime: boolean): Value {
  const [, day = 0, seconds = 0, nanos = 0, , reform = 0] = data.slice(0, 6).map(numberOf);
  const instant = isoInstant((day - JULIAN_DAY_OF_1970) * 86_400 + seconds, nanos || 0);
  return hasTime ? instant : day < reform ? julianDate(day) : instant.slice(0, 10);
}

/** Since Rails 7.1 a model writes its columns, whether it is new, and its loaded associations. */
function activeRecord([columns, isNew, associations = [], ...rest]: Value[]): [string, Value][] | undefined {
  if (!(columns instanceof Map) || typeof isNew !== 'boolean' || !Array.isArray(associations) || rest.length) {
    return undefined;
  }
  const isPair = (pair: Value): pair is [string, Value] =>
    Array.isArray(pair) && pair.length === 2 && typeof pair[0] === 'string';
  return associations.every(isPair) ? [...columns, ...associations] : undefined;
}

/** An object that wrote other data in its place, by `marshal_dump`. That data may already refer to `object`. */
export function fromData(type: string, data: Value, object: Members, reader: ByteReader): Value {
  const parts = Array.isArray(data) ? data : [];
  reader.countItem(parts.length);
  if (type === 'ActiveSupport::TimeWithZone' && typeof parts[0] === 'string') return parts[0];
  if ((type === 'Date' || type === 'DateTime') && parts.length === 6) return date(parts, type === 'DateTime');
  const members = type === 'OpenStruct' && data instanceof Map ? data : activeRecord(parts);
  for (const [name, value] of members ?? opaque(type, [['data', data]])) {
    reader.countItem();
    object.set(name, value);
  }
  return object;
}

/** An ordinary object. A `Set` keeps its members as the keys of a hash. */
export function fromVariables(type: string, object: Members, reader: ByteReader): Value {
  const hash = object.get('hash');
  if (type !== 'Set' || !(hash instanceof Map)) return object;
  reader.countItem(hash.size);
  return [...hash.keys()];
}
