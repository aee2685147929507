import { LosslessNumber } from 'lossless-json';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { msg } from '../../../shared/messages/message.ts';
import { ByteReader } from './byte-reader.ts';
import { attempt, type Serializer, type Value } from './codec.ts';
import { parseJson, stringifyJson } from './json.ts';
import { JsonReader } from './json-reader.ts';
import { jsonText } from './json-serializer.ts';
import { CIRCULAR, memberName, untangle } from './objects.ts';
import { isScalar } from './scalars.ts';

const START = /^(?:\[*\{"@type":"|\[-?\d+L[,\]]|(?:Tree)?Set\[)/;
const REFERENCE = /\{"\$ref":"[$.@]/;
const LITERAL = /\d[LDFSB][,:\]}]|Set\[|new Date\(|[{,]-?\d+:/;
const STEP = /\.((?:\\.|[^.[\\])+)|\[(\d+)\]/g;

/** Whether bytes are a document as only fastjson writes one. What is also strict JSON is not. */
export function isFastjson(bytes: Bytes): boolean {
  if (!START.test(bytes)) return false;
  return REFERENCE.test(bytes) || (LITERAL.test(bytes) && attempt(() => parseJson(bytes)) === undefined);
}

/** JSON with Java's types: `7L`, `1.5D`, `Set[…]`, `new Date(…)`, numbers as names, and references to other parts. */
class FastjsonReader extends JsonReader {
  override value(depth = 0): Value {
    this.peek();
    if (this.word('new Date(')) {
      const milliseconds = super.value(depth);
      return this.take(')') ? milliseconds : this.fail('")"');
    }
    if (!this.word('Set')) this.word('TreeSet');
    const value = super.value(depth);
    if (value instanceof LosslessNumber && /[LDFSB]/.test(this.text.charAt(this.at))) this.at++;
    return value;
  }

  override name(): string {
    if (this.peek() === 0x22) return super.name();
    const name = /[\d-]/.test(this.text.charAt(this.at)) ? this.value() : this.fail(msg('codecs.quotedName'));
    return this.take(':') ? memberName(name) : this.fail('":"');
  }

  private word(word: string): boolean {
    const found = this.text.startsWith(word, this.at);
    if (found) this.at += word.length;
    return found;
  }
}

/** Puts what each `{"$ref":"$.lines[0]"}` names in its place. A relative path names an object around it. */
function followReferences(root: Value, reader: ByteReader): void {
  const target = (path: string) => {
    let value: Value | undefined = path.startsWith('$') ? root : CIRCULAR;
    for (const [, name, index] of path.startsWith('$') ? path.matchAll(STEP) : []) {
      if (Array.isArray(value)) value = value[Number(index)];
      else value = value instanceof Map ? value.get(index ?? name?.replace(/\\(.)/g, '$1') ?? '') : undefined;
    }
    return value === undefined ? reader.fail(msg('codecs.referenceLeadsNowhere')) : value;
  };
  const resolved = (value: Value): Value => {
    const path = value instanceof Map && value.size === 1 ? value.get('$ref') : undefined;
    if (typeof path === 'string' && /^[$.@]/.test(path)) return target(path);
    if (value instanceof Map) for (const [name, item] of value) value.set(name, resolved(item));
    if (Array.isArray(value)) for (const [index, item] of value.entries()) value[index] = resolved(item);
    return value;
  };
  resolved(root);
}

export const fastjson: Serializer = {
  read(bytes) {
    const root = new FastjsonReader(jsonText(bytes)).all();
    if (!bytes.includes('"$ref"')) return root;
    const reader = new ByteReader(bytes, 'fastjson');
    followReferences(root, reader);
    return untangle(root, reader);
  },
  /** Scalars, a number with the suffix of the one before it: a decoded document no longer says which types it had. */
  write(value, like) {
    if (!isScalar(value) || like === undefined || /[\]})]$/.test(like)) return undefined;
    const suffix = value instanceof LosslessNumber ? (/[LDFSB]$/.exec(like)?.[0] ?? '') : '';
    return utf8(stringifyJson(value) + suffix);
  },
};
