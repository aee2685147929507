import { isNumber, LosslessNumber } from 'lossless-json';
import { type Bytes, fromArray, toArray } from '../../../../shared/bytes.ts';
import { ByteReader } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { addPairs, instance, opaque, opaqueReason } from '../objects.ts';
import { signedOf, uuidText } from '../scalars.ts';
import { clockDuration, isoDate, isoInZone, isoOffset, isoTime, ZONE_WEIGHT } from '../times.ts';

/** Undefined where the arguments are not as expected. */
type Constructor = (parameters: Value[], machine: ByteReader) => Value | undefined;

const whole = (value: Value | undefined) => signedOf(value ?? null, 64) ?? 0n;
const stateOf = (value: Value | undefined) =>
  new ByteReader((value instanceof Uint8Array ? fromArray(value.subarray(0, 10)) : '') as Bytes, 'pickled time');

// The top bit of the month, or of a time's hour, marks the second pass through a repeated hour.
const date = (state: ByteReader) => isoDate(state.unsigned(2), state.byte() & 0x7f, state.byte());
const time = (state: ByteReader) => isoTime(state.byte() & 0x7f, state.byte(), state.byte(), state.unsigned(3) * 1000);

/** Time zones are read as their offset, or else as their name. */
const dateTime: Constructor = ([packed, zone = null], machine) => {
  const state = stateOf(packed);
  const local = `${date(state)}T${time(state)}`;
  if (typeof zone !== 'string') return zone === null ? local : undefined;
  if (/^[Z+-][\d:]*$/.test(zone)) return local + zone;
  machine.countItem(ZONE_WEIGHT);
  return isoInZone(local, zone, state.bytes.charCodeAt(2) > 0x7f);
};

function fixedZone([offset]: Value[]): Value | undefined {
  if (typeof offset !== 'string') return undefined;
  return offset === '00:00:00' ? 'Z' : (offset.startsWith('-') ? '' : '+') + offset.replace(/:00$/, '');
}

const first: Constructor = ([value]) => value;
const list: Constructor = ([items]) => items ?? [];
const dictionary: Constructor = ([pairs], machine) => {
  const members = new Map<string, Value>();
  for (const pair of Array.isArray(pairs) ? pairs : []) {
    machine.countItem();
    if (Array.isArray(pair)) addPairs(members, pair.slice(0, 2), machine);
  }
  return members;
};

/** A nested class or a method, by its whole name. Early Python 3.11 also writes an enum member so, by its name. */
const attribute: Constructor = ([owner, name]) => {
  if (typeof owner !== 'string' || typeof name !== 'string') return undefined;
  return /^[A-Z][A-Z\d_]*$/.test(name) ? name : `${owner}.${name}`;
};

/** A row of a query, whose names lie in the result that it came from. */
const sqlAlchemyRow: Constructor = ([, state], machine) => {
  const [result, cells] = state instanceof Map ? [state.get('_parent'), state.get('_data')] : [];
  const names = result instanceof Map ? result.get('_keys') : undefined;
  if (!Array.isArray(names) || !Array.isArray(cells)) return undefined;
  machine.countItem(names.length);
  return addPairs(
    new Map(),
    names.flatMap((name, index) => [name, cells[index] ?? null]),
    machine,
  );
};

const CONSTRUCTORS = new Map<string, Constructor>([
  ['builtins.set', list],
  ['builtins.frozenset', list],
  ['collections.deque', list],
  ['builtins.bytes', () => new Uint8Array()],
  ['builtins.bytearray', ([bytes]) => bytes ?? new Uint8Array()],
  ['_codecs.encode', ([text]) => (typeof text === 'string' ? toArray(text as Bytes) : undefined)],
  ['builtins.getattr', attribute],
  ['builtins.dict', ([members]) => members ?? new Map()],
  ['builtins.list', list],
  ['builtins.tuple', list],
  ['ipaddress.IPv4Address', ([bits]) => [24n, 16n, 8n, 0n].map((shift) => (whole(bits) >> shift) & 255n).join('.')],
  ['collections.OrderedDict', dictionary],
  ['collections.defaultdict', dictionary],
  ['collections.Counter', first],
  ['decimal.Decimal', ([text]) => (typeof text === 'string' && isNumber(text) ? new LosslessNumber(text) : text)],
  ['datetime.date', ([state]) => date(stateOf(state))],
  ['datetime.time', ([state]) => time(stateOf(state))],
  ['datetime.datetime', dateTime],
  [
    'datetime.timedelta',
    ([days, seconds, micros]) =>
      clockDuration(((whole(days) * 86_400n + whole(seconds)) * 1_000_000n + whole(micros)) * 1000n),
  ],
  ['datetime.timezone', fixedZone],
  ['zoneinfo.ZoneInfo._unpickle', first],
  ['pytz._UTC', () => 'Z'],
  ['pytz._p', ([name, seconds]) => (seconds === undefined ? name : isoOffset(Number(whole(seconds))))],
  ['sqlalchemy.rowproxy_reconstructor', sqlAlchemyRow],
  ['dogpile.cache.api.CachedValue', first],
  ['copyreg._reconstructor', ([type, , value]) => value ?? (typeof type === 'string' ? instance(type) : undefined)],
  [
    'django.db.models.base.model_unpickle',
    ([label]) =>
      Array.isArray(label) && label.length === 2 && label.every((part) => typeof part === 'string')
        ? instance(label.join('.'))
        : undefined,
  ],
]);

/** Modules whose names differ between versions. */
const MOVED: [RegExp, string][] = [
  [/^__builtin__\./, 'builtins.'],
  [/^copy_reg\./, 'copyreg.'],
  [/^sqlalchemy\.[\w.]+\./, 'sqlalchemy.'],
];

/** What calling `name` would have made, as far as that is plain data. Nothing is called. */
export function construct(name: string, parameters: Value[], machine: ByteReader): Value {
  machine.countItem(name.length >> 6);
  const known = CONSTRUCTORS.get(MOVED.reduce((each, [old, module]) => each.replace(old, module), name));
  if (!known && !parameters.length) return instance(name);
  return known?.(parameters, machine) ?? opaque(name, [['arguments', parameters]]);
}

/** Classes of the standard library whose one argument is not what a column would hold. */
const NO_ENUM = /^(?:builtins|__builtin__|ipaddress|fractions|subprocess)\./;

/** The value of an enum member, which is pickled as a call of its class with that value. So is a subclass of `str`. */
export function enumValue(object: Value | undefined): Value | undefined {
  if (!(object instanceof Map) || !opaqueReason(object)) return undefined;
  const [type, parameters] = [String(object.get('@class')), object.get('arguments')];
  const [value] = Array.isArray(parameters) && parameters.length === 1 ? parameters : [];
  const isScalar = typeof value === 'string' || value instanceof LosslessNumber;
  return isScalar && /\._?[A-Z]\w*$/.test(type) && !NO_ENUM.test(type) ? value : undefined;
}

/** Gives an object its attributes: a dictionary, or one for `__dict__` and one for `__slots__`. */
export function withState(object: Value, state: Value, machine: ByteReader): Value {
  if (!(object instanceof Map)) return object;
  const type = object.get('@class');
  const bits = type === 'uuid.UUID' && state instanceof Map ? signedOf(state.get('int') ?? null, 129) : undefined;
  if (bits !== undefined) return uuidText(bits);
  for (const part of Array.isArray(state) && state.length === 2 ? state : [state]) {
    if (part === null) continue;
    machine.countItem(part instanceof Map ? part.size : object.size);
    if (!(part instanceof Map))
      return opaqueReason(object) ? object : opaque(typeof type === 'string' ? type : 'dictionary', [['state', state]]);
    for (const [name, value] of part) object.set(name, value);
  }
  return object;
}
