import type { Bytes } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { NULL_VALUE } from '../jackson.ts';
import { addPairs, instance, opaque } from '../objects.ts';
import { decimal, integer, signedOf, uuidText } from '../scalars.ts';
import { clockDuration, isoDate, isoInstant, isoOffset, isoTime } from '../times.ts';
import { readText } from './primitives.ts';

const date = (data: ByteReader) => isoDate(data.signed(4), data.byte(), data.byte());

/** Trailing zero parts are left out, and the last part that is written is inverted. */
function time(data: ByteReader): string {
  const parts: number[] = [];
  while (parts.length < 3) {
    const part = data.signed(1);
    parts.push(part < 0 ? ~part : part);
    if (part < 0) return isoTime(parts[0] ?? 0, parts[1] ?? 0, parts[2] ?? 0, 0);
  }
  return isoTime(parts[0] ?? 0, parts[1] ?? 0, parts[2] ?? 0, data.signed(4));
}

/** Quarter hours, or 127 and then seconds. */
function offset(data: ByteReader): string {
  const quarters = data.signed(1);
  return isoOffset(quarters === 127 ? data.signed(4) : quarters * 900);
}

const dateTime = (data: ByteReader) => `${date(data)}T${time(data)}`;
const offsetDateTime = (data: ByteReader) => dateTime(data) + offset(data);

/** By the type byte that `java.time.Ser` writes first. */
const READERS: Record<number, (data: ByteReader) => Value> = {
  1: (data) => clockDuration(data.long() * 1_000_000_000n + BigInt(data.signed(4))),
  2: (data) => isoInstant(Number(data.long()), data.signed(4)),
  3: date,
  4: time,
  5: dateTime,
  // A ZonedDateTime: the name of its zone follows, and adds nothing to the instant.
  6: offsetDateTime,
  7: (data) => readText(data),
  8: offset,
  9: (data) => time(data) + offset(data),
  10: offsetDateTime,
  11: (data) => integer(data.signed(4)),
  12: (data) => isoDate(data.signed(4), data.byte(), 1).slice(0, -3),
  13: (data) => `-${isoDate(0, data.byte(), data.byte()).slice(4)}`,
  14: (data) => `P${data.signed(4)}Y${data.signed(4)}M${data.signed(4)}D`,
};

const readJavaTime = (data: ByteReader): Value | undefined => READERS[data.byte()]?.(data);

export interface JavaObject {
  /** Its class, then the superclasses. */
  lineage: string[];
  fields: Map<string, Value>;
  /** The raw bytes and the objects that its classes wrote by their own code. */
  block: string;
  items: Value[];
}

/** Undefined where the object is not shaped as expected. */
type Meaning = (object: JavaObject, stream: ByteReader) => Value | undefined;

const field =
  (name: string): Meaning =>
  ({ fields }) =>
    fields.get(name);
const list: Meaning = ({ items }) => items;
const map: Meaning = ({ items }, stream) => addPairs(new Map(), items, stream);
const blockOf = ({ block, lineage }: JavaObject) => new ByteReader(block as Bytes, `data of ${lineage[0]}`);

function whole({ fields }: JavaObject, name: string, stream: ByteReader): bigint {
  return signedOf(fields.get(name) ?? null, 64) ?? stream.fail(msg('codecs.isNotNumber', { name }));
}

function instant(milliseconds: bigint, nanos?: bigint): string {
  const seconds = Math.floor(Number(milliseconds) / 1000);
  return isoInstant(seconds, Number(nanos ?? (milliseconds - BigInt(seconds) * 1000n) * 1_000_000n));
}

const each = (prefix: string, names: string, meaning: Meaning) =>
  names.split(' ').map((name): [string, Meaning] => [prefix + name, meaning]);

const MEANINGS = new Map<string, Meaning>([
  [NULL_VALUE, () => null],
  ...each('java.lang.', 'Boolean Byte Character Short Integer Long Float Double', field('value')),
  ...each('java.util.concurrent.atomic.', 'AtomicInteger AtomicLong AtomicReference', field('value')),
  [
    'java.math.BigInteger',
    (object, stream) => {
      const magnitude = object.fields.get('magnitude');
      if (!(magnitude instanceof Uint8Array)) return undefined;
      return integer(whole(object, 'signum', stream) * stream.bigInteger(magnitude, false));
    },
  ],
  [
    'java.math.BigDecimal',
    (object, stream) => {
      const unscaled = signedOf(object.fields.get('intVal') ?? null, 1024);
      return unscaled === undefined ? undefined : decimal(unscaled, Number(whole(object, 'scale', stream)));
    },
  ],
  [
    'java.util.UUID',
    (object, stream) =>
      uuidText(
        (whole(object, 'mostSigBits', stream) << 64n) | BigInt.asUintN(64, whole(object, 'leastSigBits', stream)),
      ),
  ],

  ['java.util.Date', (object) => instant(blockOf(object).long())],
  ['java.sql.Timestamp', (object, stream) => instant(blockOf(object).long(), whole(object, 'nanos', stream))],
  // A time of day in the writer's zone, which the stream does not name.
  ['java.sql.Time', () => undefined],
  ['java.util.Calendar', (object, stream) => instant(whole(object, 'time', stream))],
  ['java.time.Ser', (object) => readJavaTime(blockOf(object))],
  ['java.util.Currency', field('currencyCode')],
  ['java.net.URI', field('string')],

  ...each('java.util.', 'ArrayList LinkedList ArrayDeque HashSet concurrent.CopyOnWriteArrayList', list),
  // The first item is the comparator.
  ['java.util.TreeSet', ({ items }) => items.slice(1)],
  // Pairs end with two nulls.
  ['java.util.concurrent.ConcurrentHashMap', ({ items }, stream) => addPairs(new Map(), items.slice(0, -2), stream)],
  ...each('java.util.', 'HashMap TreeMap Hashtable IdentityHashMap EnumMap', map),
  // List.of, Set.of and Map.of.
  [
    'java.util.CollSer',
    (object, stream) => ((whole(object, 'tag', stream) & 255n) === 3n ? map : list)(object, stream),
  ],
  [
    'java.util.Vector',
    (object, stream) => {
      const items = object.fields.get('elementData');
      if (!Array.isArray(items)) return undefined;
      stream.countItem(items.length);
      return items.slice(0, Number(whole(object, 'elementCount', stream)));
    },
  ],
  ['java.util.Arrays$ArrayList', field('a')],
  ['java.util.EnumSet$SerializationProxy', field('elements')],
  ...each('java.util.Collections$', 'UnmodifiableCollection SynchronizedCollection', field('c')),
  ...each('java.util.Collections$', 'UnmodifiableMap SynchronizedMap', field('m')),
  ...each('java.util.Collections$', 'EmptyList EmptySet', list),
  ...each('java.util.Collections$', 'SingletonList SingletonSet', ({ fields }) => [fields.get('element') ?? null]),
  ...each('java.util.Collections$', 'EmptyMap SingletonMap', ({ fields }, stream) =>
    addPairs(new Map(), [...fields.values()], stream),
  ),
]);

/** The JDK's value classes become the values that they stand for; any other object, its fields. */
export function meaningOf(object: JavaObject, stream: ByteReader): Value {
  const [type = ''] = object.lineage;
  const meaning = MEANINGS.get(object.lineage.find((name) => MEANINGS.has(name)) ?? '');
  if (!meaning && !object.block && !object.items.length) return instance(type, object.fields);
  const value = meaning?.(object, stream);
  return value === undefined ? opaque(type, object.fields) : value;
}
