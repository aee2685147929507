import { type Bytes, toArray } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import { checkDepth, type Value } from '../codec.ts';
import { CIRCULAR, untangle } from '../objects.ts';
import { double, float, integer } from '../scalars.ts';
import { type JavaObject, meaningOf } from './classes.ts';
import { readText } from './primitives.ts';

export const JAVA_HEADER = '\xac\xed\x00\x05';

/** The type codes of the Java Object Serialization Specification, which are all letters and signs. */
const TAG = {
  null: 'p',
  reference: 'q',
  classDescription: 'r',
  object: 's',
  string: 't',
  array: 'u',
  class: 'v',
  block: 'w',
  end: 'x',
  longBlock: 'z',
  longString: '|',
  proxyDescription: '}',
  enum: '~',
};
const FIRST_HANDLE = 0x7e0000;
const [WRITES_ITSELF, EXTERNALIZABLE] = [1, 4];

class JavaClass {
  name = '';
  flags = 0;
  fields: { type: string; name: string }[] = [];
  /** From the topmost superclass down to this one: the order of their data. */
  lineage: JavaClass[] = [this];
}

/** A stream describes its own classes, so it is read without loading any. */
class JavaStream extends ByteReader {
  private readonly handles: (Value | JavaClass)[] = [];

  value(depth: number): Value {
    const item = this.item(depth);
    return item instanceof JavaClass ? item.name : item;
  }

  private item(depth: number): Value | JavaClass {
    checkDepth(depth);
    this.countItem();
    const tag: string = this.take(1);
    switch (tag) {
      case TAG.null:
        return null;
      case TAG.reference:
        return this.referred();
      case TAG.string:
        return this.remember(() => readText(this));
      case TAG.longString:
        return this.remember(() => readText(this, Number(this.long())));
      case TAG.classDescription:
      case TAG.proxyDescription:
        return this.describeClass(tag === TAG.proxyDescription, depth + 1);
      case TAG.class:
      case TAG.enum:
      case TAG.array:
      case TAG.object: {
        const type = this.classOrNull(depth) ?? this.fail(msg('codecs.objectWithoutClass'));
        if (tag === TAG.class) return this.remember(() => type.name);
        if (tag === TAG.enum) return this.remember(() => this.value(depth + 1));
        return this.remember(() => (tag === TAG.array ? this.array(type, depth + 1) : this.object(type, depth + 1)));
      }
      default:
        return this.fail(msg('codecs.unexpectedDataAtByte', { at: this.at - 1 }));
    }
  }

  private referred(): Value | JavaClass {
    const item = this.handles[this.unsigned(4) - FIRST_HANDLE];
    return item === undefined ? this.fail(msg('codecs.referenceLeadsNowhere')) : item;
  }

  /** An item is numbered before its contents are, and until it is complete a reference to it is circular. */
  private remember<Item extends Value | JavaClass>(read: () => Item): Item {
    const handle = this.handles.push(CIRCULAR) - 1;
    const item = read();
    this.handles[handle] = item;
    return item;
  }

  private classOrNull(depth: number): JavaClass | null {
    const item = this.item(depth + 1);
    return item === null || item instanceof JavaClass ? item : this.fail(msg('codecs.classNotDescribed'));
  }

  private describeClass(proxy: boolean, depth: number): JavaClass {
    return this.remember(() => {
      const type = new JavaClass();
      if (proxy) {
        for (let left = this.signed(4); left > 0; left--) type.name = `proxy of ${readText(this)}`;
      } else {
        type.name = readText(this);
        this.take(8);
        type.flags = this.byte();
        for (let left = this.unsigned(2); left > 0; left--) {
          const field = { type: this.take(1), name: readText(this) };
          if (field.type === 'L' || field.type === '[') this.item(depth);
          type.fields.push(field);
        }
      }
      this.extras({ block: '', items: [] }, depth);
      type.lineage.unshift(...(this.classOrNull(depth)?.lineage ?? []));
      checkDepth(type.lineage.length);
      return type;
    });
  }

  /** What a class wrote by its own code: raw bytes and objects, up to an end mark. */
  private extras(into: Pick<JavaObject, 'block' | 'items'>, depth: number): void {
    for (let tag: string = this.take(1); tag !== TAG.end; tag = this.take(1)) {
      if (tag === TAG.block || tag === TAG.longBlock) {
        this.countItem();
        into.block += this.take(this.unsigned(tag === TAG.block ? 1 : 4));
      } else {
        this.at--;
        into.items.push(this.value(depth));
      }
    }
  }

  private object(type: JavaClass, depth: number): Value {
    const object: JavaObject = { lineage: [], fields: new Map(), block: '', items: [] };
    const external = type.flags & EXTERNALIZABLE;
    for (const level of external ? [type] : type.lineage) {
      this.countItem(1 + (level.name.length >> 8));
      object.lineage.unshift(level.name);
      for (const field of level.fields) object.fields.set(field.name, this.field(field.type, depth));
      if (external || level.flags & WRITES_ITSELF) this.extras(object, depth);
    }
    return meaningOf(object, this);
  }

  private array(type: JavaClass, depth: number): Value {
    const length = this.signed(4);
    const itemType = type.name.charAt(1);
    if (itemType === 'B') return toArray(this.take(length));
    const items: Value[] = [];
    while (items.length < length) items.push(this.field(itemType, depth));
    return items;
  }

  private field(type: string, depth: number): Value {
    if (type === 'L' || type === '[') return this.value(depth);
    this.countItem();
    if (type === 'I' || type === 'S' || type === 'B') return integer(this.signed({ I: 4, S: 2, B: 1 }[type]));
    if (type === 'J') return integer(this.long());
    if (type === 'Z') return this.byte() !== 0;
    if (type === 'D') return double(this.view(8).getFloat64(0));
    if (type === 'F') return float(this.view(4).getFloat32(0));
    return type === 'C' ? String.fromCharCode(this.unsigned(2)) : this.fail(msg('codecs.unknownFieldType'));
  }
}

export function readJava(bytes: Bytes): Value {
  const stream = new JavaStream(bytes, msg('codecs.javaSerialization'));
  if (!bytes.startsWith(JAVA_HEADER)) stream.fail(msg('codecs.itsHeaderIsMissing'));
  stream.at = JAVA_HEADER.length;
  return untangle(stream.finish(stream.value(0)), stream);
}
