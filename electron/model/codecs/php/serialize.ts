import { isNumber, LosslessNumber } from 'lossless-json';
import { type Bytes, fromArray, showBytes, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import { attempt, checkDepth, type Value } from '../codec.ts';
import { CIRCULAR, untangle } from '../objects.ts';
import { floatOf, isScalar, scalarLike, signedOf, textOrBinary } from '../scalars.ts';
import { phpArray, phpObject } from './values.ts';

/** The output of `serialize()`. No class is looked up and no magic method runs. */
class PhpReader extends ByteReader {
  /** Every value but an `R` reference is numbered, from 1, in the order in which it starts. */
  private readonly slots: Value[] = [null];

  value(depth: number): Value {
    checkDepth(depth);
    this.countItem();
    const type: string = this.take(1);
    this.expect(type === 'N' ? ';' : ':');
    if (type === 'R') return this.referred();
    const slot = this.slots.push(CIRCULAR) - 1;
    const value = this.body(type, depth + 1);
    this.slots[slot] = value;
    return value;
  }

  private body(type: string, depth: number): Value {
    switch (type) {
      case 'N':
        return null;
      case 'b':
        return this.count(';') !== 0;
      case 'i':
      case 'd': {
        const text = this.until(';');
        if (isNumber(text)) return new LosslessNumber(text);
        return /^(?:NAN|-?INF)$/.test(text) ? text : this.fail(msg('codecs.numberIsDamaged'));
      }
      case 's':
        return textOrBinary(this.quoted(';'));
      case 'E':
        return showBytes(this.quoted(';')).replace(/^[^:]*:/, '');
      case 'r':
        return this.referred();
      case 'a':
        return phpArray(this.members(depth));
      case 'O':
        return phpObject(showBytes(this.quoted(':')), this.members(depth), this);
      case 'C':
        // What it holds is numbered too, so references after it could not be followed.
        return this.fail(msg('codecs.needsApplication', { detail: showBytes(this.quoted(':')) }));
      default:
        return this.fail(msg('codecs.unexpectedDataAtByte', { at: this.at - 2 }));
    }
  }

  private count(end: string): number {
    const text = this.until(end);
    return /^\d{1,10}$/.test(text) ? Number(text) : this.fail(msg('codecs.lengthIsDamaged', { at: this.at }));
  }

  private quoted(end: string): Bytes {
    const bytes = this.take(this.count(':"'));
    this.expect(`"${end}`);
    return bytes;
  }

  private referred(): Value {
    const value = this.slots[this.count(';')];
    return value === undefined ? this.fail(msg('codecs.referenceLeadsNowhere')) : value;
  }

  private members(depth: number): Map<string, Value> {
    const members = new Map<string, Value>();
    for (let left = this.count(':{'); left > 0; left--) {
      const type: string = this.take(2);
      const name =
        type === 'i:' ? this.until(';') : type === 's:' ? this.quoted(';') : this.fail(msg('codecs.keyIsDamaged'));
      members.set(showBytes(name), this.value(depth));
    }
    this.expect('}');
    return members;
  }
}

export function readPhp(bytes: Bytes): Value {
  const reader = new PhpReader(bytes, 'PHP serialization');
  return untangle(reader.finish(reader.value(0)), reader);
}

function writeScalar(value: Value, float: boolean): string | undefined {
  if (value === null) return 'N;';
  if (typeof value === 'boolean') return `b:${Number(value)};`;
  if (typeof value === 'string' || value instanceof Uint8Array) {
    const bytes = typeof value === 'string' ? utf8(value) : fromArray(value);
    return `s:${bytes.length}:"${bytes}";`;
  }
  if (!float && signedOf(value, 64) !== undefined) return `i:${value};`;
  return floatOf(value, 8) === undefined ? undefined : `d:${value};`;
}

/** Scalars, in place of scalars: a decoded array or object no longer says which classes and key types it had. */
export function writePhp(value: Value, like?: Bytes): Bytes | undefined {
  if (!isScalar(value) || (like !== undefined && !/^[Nbids]/.test(like))) return undefined;
  const old = like && attempt(() => readPhp(like));
  return writeScalar(scalarLike(value, old), like?.[0] === 'd') as Bytes | undefined;
}
