import { type Bytes, showBytes, toArray } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import { checkDepth, type Value } from '../codec.ts';
import { addPairs, instance, opaque, untangle } from '../objects.ts';
import { double, integer, textOrBinary } from '../scalars.ts';
import { fromBytes, fromData, fromVariables } from './classes.ts';

export const MARSHAL_HEADER = '\x04\x08';

function textIn(bytes: Bytes, encoding: string): Value {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(toArray(bytes));
  } catch {
    return opaque(`String(${encoding})`, [['data', toArray(bytes)]]);
  }
}

/** Ruby's `Marshal`, format 4.8. No class is looked up and no `_load` or `marshal_load` runs. */
class MarshalReader extends ByteReader {
  private readonly symbols: string[] = [];
  /** All but nil, booleans, small integers and symbols are numbered, most of them before their contents. */
  private readonly objects: Value[] = [];

  /** `hasVariables` says that instance variables follow the value. */
  value(depth: number, hasVariables = false): Value {
    checkDepth(depth);
    this.countItem();
    const tag: string = this.take(1);
    const variables = () => (hasVariables ? this.members(new Map(), depth) : new Map<string, Value>());
    switch (tag) {
      case 'I':
        return this.value(depth + 1, true);
      // The module that extends a value, or the subclass of String, Array or Hash that it is.
      case 'e':
      case 'C':
        this.symbol(depth);
        return this.value(depth + 1, hasVariables);
      case '"': {
        const bytes = this.sized();
        return this.remember(bytes, () => {
          const encoding = variables().get('encoding');
          return typeof encoding === 'string' ? textIn(bytes, encoding) : textOrBinary(bytes);
        });
      }
      case 'u': {
        const value = fromBytes(this.symbol(depth), this.sized(), variables());
        return this.remember(value);
      }
      default: {
        const value = this.body(tag, depth);
        variables();
        return value;
      }
    }
  }

  private body(tag: string, depth: number): Value {
    switch (tag) {
      case '0':
        return null;
      case 'T':
      case 'F':
        return tag === 'T';
      case 'i':
        return integer(this.number());
      case ':': {
        const name = showBytes(this.sized());
        this.symbols.push(name);
        return name;
      }
      case ';':
      case '@': {
        const value = (tag === ';' ? this.symbols : this.objects)[this.number()];
        return value === undefined ? this.fail(msg('codecs.referenceLeadsNowhere')) : value;
      }
      case 'l': {
        const sign = this.take(1) === '-' ? -1n : 1n;
        return this.remember(integer(sign * this.bigInteger(toArray(this.take(2 * this.number())).reverse(), false)));
      }
      case 'f': {
        const text = this.sized();
        return this.remember(double(Number(text.replace('inf', 'Infinity'))));
      }
      // A class, a module, and a regular expression with its options.
      case 'c':
      case 'm':
      case '/': {
        const text = showBytes(this.sized());
        if (tag === '/') this.byte();
        return this.remember(text);
      }
      case '[': {
        const items: Value[] = [];
        return this.remember(items, () => this.values(items, this.number(), depth));
      }
      case '{':
      case '}': {
        const members = new Map<string, Value>();
        this.remember(members, () => addPairs(members, this.values([], 2 * this.number(), depth), this));
        // What the hash gives for a key that it lacks.
        if (tag === '}') this.value(depth + 1);
        return members;
      }
      case 'o':
      case 'S':
      case 'U': {
        const type = this.symbol(depth);
        const object = instance(type);
        return this.remember(object, () =>
          tag === 'U'
            ? fromData(type, this.value(depth + 1), object, this)
            : fromVariables(type, this.members(object, depth), this),
        );
      }
      default:
        return this.fail(msg('codecs.unexpectedDataAtByte', { at: this.at - 1 }));
    }
  }

  /** Until `complete` has given the value, references lead to `started`, so that a cycle closes. */
  private remember(started: Value, complete = () => started): Value {
    const index = this.objects.push(started) - 1;
    const value = complete();
    this.objects[index] = value;
    return value;
  }

  /** One byte for a small number; otherwise it gives the sign, and the count of bytes that follow. */
  private number(): number {
    const first = this.signed(1);
    if (Math.abs(first) > 4) return first - 5 * Math.sign(first);
    return this.littleEndian(Math.abs(first)) - (first < 0 ? 256 ** -first : 0);
  }

  private sized(): Bytes {
    return this.take(this.number());
  }

  private symbol(depth: number): string {
    const name = this.value(depth + 1);
    if (typeof name !== 'string') return this.fail(msg('codecs.nameNotText'));
    this.countItem(name.length >> 6);
    return name;
  }

  private values(into: Value[], count: number, depth: number): Value[] {
    while (into.length < count) into.push(this.value(depth + 1));
    return into;
  }

  private members(into: Map<string, Value>, depth: number): Map<string, Value> {
    for (let left = this.number(); left > 0; left--)
      into.set(this.symbol(depth).replace(/^@/, ''), this.value(depth + 1));
    return into;
  }
}

export function readMarshal(bytes: Bytes): Value {
  const reader = new MarshalReader(bytes, 'Ruby Marshal');
  if (!bytes.startsWith(MARSHAL_HEADER)) reader.fail(msg('codecs.itsHeaderIsMissing'));
  reader.at = MARSHAL_HEADER.length;
  return untangle(reader.finish(reader.value(0)), reader);
}
