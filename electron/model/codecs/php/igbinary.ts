import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import { checkDepth, type Value } from '../codec.ts';
import { CIRCULAR, memberName, opaque, untangle } from '../objects.ts';
import { double, integer, textOrBinary } from '../scalars.ts';
import { phpArray, phpObject } from './values.ts';

export const IGBINARY_HEADER = '\0\0\0\x02';

/** Each of these is the first of three tags, for a number of one, two or four bytes. */
const SIZED = {
  reference: 0x01,
  knownString: 0x0e,
  string: 0x11,
  array: 0x14,
  object: 0x17,
  knownClass: 0x1a,
  serialized: 0x1d,
  objectReference: 0x22,
};
const TAG = {
  null: 0x00,
  false: 0x04,
  true: 0x05,
  firstInteger: 0x06,
  double: 0x0c,
  emptyString: 0x0d,
  long: 0x20,
  negativeLong: 0x21,
  variable: 0x25,
  enumCase: 0x27,
};

class IgbinaryReader extends ByteReader {
  private readonly strings: Bytes[] = [];
  /** Arrays, objects and variables that are shared by `&`, numbered in the order in which they start. */
  private readonly slots: Value[] = [];

  value(depth: number): Value {
    checkDepth(depth);
    this.countItem();
    const isVariable = this.peek() === TAG.variable;
    if (isVariable) this.at++;
    const referred = this.sized(SIZED.reference) ?? this.sized(SIZED.objectReference);
    if (referred !== undefined) return this.known(this.slots, referred);
    const isScalar = this.peek() < SIZED.array || this.peek() >= TAG.long;
    if (isScalar && !isVariable) return this.scalar();
    const slot = this.slots.push(CIRCULAR) - 1;
    const size = this.sized(SIZED.array);
    const value = isScalar
      ? this.scalar()
      : size === undefined
        ? this.object(depth)
        : phpArray(this.members(size, depth));
    this.slots[slot] = value;
    return value;
  }

  /** The number after the next tag, if that is one of the three from `first`. */
  private sized(first: number): number | undefined {
    const width = this.peek() - first;
    if (width < 0 || width > 2) return undefined;
    this.at++;
    return this.unsigned(1 << width);
  }

  private known<Item>(items: Item[], index: number): Item {
    const item = items[index];
    return item === undefined ? this.fail(msg('codecs.referenceLeadsNowhere')) : item;
  }

  /** A string is written out once, and by its number from then on. */
  private string(fresh: number, repeated: number): Bytes | undefined {
    const length = this.sized(fresh);
    const index = length === undefined ? this.sized(repeated) : this.strings.push(this.take(length)) - 1;
    const string = index === undefined ? undefined : this.known(this.strings, index);
    this.countItem((string?.length ?? 0) >> 6);
    return string;
  }

  private scalar(): Value {
    const string = this.string(SIZED.string, SIZED.knownString);
    if (string !== undefined) return textOrBinary(string);
    const tag = this.byte();
    if (tag === TAG.null) return null;
    if (tag === TAG.false || tag === TAG.true) return tag === TAG.true;
    if (tag === TAG.emptyString) return '';
    if (tag === TAG.double) return double(this.view(8).getFloat64(0));
    // An odd tag is the negative of the one before it.
    const sign = tag & 1 ? -1n : 1n;
    if (tag === TAG.long || tag === TAG.negativeLong) return integer(sign * BigInt.asUintN(64, this.long()));
    if (tag < TAG.firstInteger || tag > TAG.double) this.fail(msg('codecs.unexpectedDataAtByte', { at: this.at - 1 }));
    return integer(sign * BigInt(this.unsigned(1 << ((tag - TAG.firstInteger) >> 1))));
  }

  private members(size: number, depth: number): Map<string, Value> {
    const members = new Map<string, Value>();
    for (let left = size; left > 0; left--) {
      const name = this.string(SIZED.string, SIZED.knownString);
      members.set(name === undefined ? memberName(this.scalar()) : showBytes(name), this.value(depth + 1));
    }
    return members;
  }

  private object(depth: number): Value {
    const type = showBytes(this.string(SIZED.object, SIZED.knownClass) ?? this.fail(msg('codecs.objectWithoutClass')));
    const size = this.sized(SIZED.array);
    if (size !== undefined) return phpObject(type, this.members(size, depth), this);
    const length = this.sized(SIZED.serialized);
    if (length !== undefined) return opaque(type, [['data', textOrBinary(this.take(length))]]);
    this.expect(String.fromCharCode(TAG.enumCase));
    return this.scalar();
  }
}

export function readIgbinary(bytes: Bytes): Value {
  const reader = new IgbinaryReader(bytes, 'igbinary');
  reader.expect(IGBINARY_HEADER);
  return untangle(reader.finish(reader.value(0)), reader);
}
