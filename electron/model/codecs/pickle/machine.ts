import { LosslessNumber } from 'lossless-json';
import { type Bytes, textOf, toArray } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { addPairs, untangle } from '../objects.ts';
import { double, integer, textOrBinary } from '../scalars.ts';
import { construct, enumValue, withState } from './classes.ts';

/** Held by the stack and the memo alike, so that both see an object turn into what its state makes it. */
interface Cell {
  value: Value;
  /** The object that was taken for an enum member, and is none if it is then given a state. */
  object?: Value;
}

/**
 * Pickle protocols 2 to 5: a program for a stack machine. Where Python would import a name and call it, this machine
 * only keeps the name as text and looks it up in a fixed table of data classes.
 */
class PickleMachine extends ByteReader {
  private stack: Cell[] = [];
  private readonly marked: Cell[][] = [];
  private readonly memo = new Map<number, Cell>();

  run(): Value {
    for (let code: string = this.take(1); code !== '.'; code = this.take(1)) {
      this.countItem();
      const value = this.literal(code) ?? this.compose(code);
      const member = code === 'R' || code === '\x81' ? enumValue(value) : undefined;
      if (member !== undefined) this.stack.push({ value: member, object: value });
      else if (value !== undefined) this.stack.push({ value });
      else if (code === 'N') this.stack.push({ value: null });
      else this.rearrange(code);
    }
    return this.finish(this.pop());
  }

  private sized(code: string, [one, four]: string): Bytes {
    return this.take(this.littleEndian(code === one ? 1 : code === four ? 4 : 8));
  }

  private literal(code: string): Value | undefined {
    switch (code) {
      case '\x88':
      case '\x89':
        return code === '\x88';
      case 'K':
      case 'M':
        return integer(this.littleEndian(code === 'K' ? 1 : 2));
      case 'J':
        return integer(this.view(4, true).getInt32(0));
      case '\x8a':
      case '\x8b':
        return integer(this.bigInteger(toArray(this.sized(code, '\x8a\x8b')).reverse(), true));
      case 'G':
        return double(this.view(8).getFloat64(0));
      case '\x8c':
      case 'X':
      case '\x8d':
        return textOf(this.sized(code, '\x8cX')) ?? this.fail(msg('codecs.stringNotUtf8'));
      // Python 2's str.
      case 'U':
      case 'T':
        return textOrBinary(this.sized(code, 'UT'));
      case 'C':
      case 'B':
      case '\x8e':
      case '\x96':
        return toArray(this.sized(code, 'CB'));
      case ']':
      case ')':
      case '\x8f':
        return [];
      case '}':
        return new Map();
      case 'c':
        return `${this.until('\n')}.${this.until('\n')}`;
      default:
        return undefined;
    }
  }

  /** The instructions that make one value of others: tuples, a frozen set, a global's name, and calls. */
  private compose(code: string): Value | undefined {
    if (code >= '\x85' && code <= '\x87') return this.popSome(code.charCodeAt(0) - 0x84);
    if (code === 't' || code === '\x91') return this.popToMark();
    if (code === '\x93') {
      const [module, name] = this.popSome(2);
      if (typeof module !== 'string' || typeof name !== 'string') this.fail(msg('codecs.nameNotText'));
      this.countItem((module.length + name.length) >> 6);
      return `${module}.${name}`;
    }
    if (code !== 'R' && code !== '\x81' && code !== '\x92') return undefined;
    const [callee, parameters] = this.popSome(code === '\x92' ? 3 : 2);
    if (!Array.isArray(parameters)) this.fail(msg('codecs.callWithoutArguments'));
    const name = typeof callee === 'string' ? callee : 'computed function';
    return construct(
      name,
      parameters.map((each) => this.paid(each)),
      this,
    );
  }

  /** The memo lets one long argument be passed again and again. */
  private paid(value: Value): Value {
    const long = typeof value === 'string' || value instanceof Uint8Array || Array.isArray(value);
    this.countItem(1 + ((long ? value.length : value instanceof LosslessNumber ? value.value.length : 0) >> 5));
    return value;
  }

  private rearrange(code: string): void {
    switch (code) {
      // The protocol number and the length of a frame.
      case '\x80':
      case '\x95':
        this.take(code === '\x80' ? 1 : 8);
        break;
      case '(':
        this.marked.push(this.stack);
        this.stack = [];
        break;
      case '0':
        this.pop();
        break;
      case '1':
        this.popToMark();
        break;
      case 'q':
      case 'r':
      case '\x94':
        this.memo.set(code === '\x94' ? this.memo.size : this.littleEndian(code === 'q' ? 1 : 4), this.top());
        break;
      case 'h':
      case 'j':
        this.stack.push(
          this.memo.get(this.littleEndian(code === 'h' ? 1 : 4)) ?? this.fail(msg('codecs.referenceLeadsNowhere')),
        );
        break;
      case 'a':
      case 'e':
      case '\x90':
        this.append(code === 'a' ? this.popSome(1) : this.popToMark());
        break;
      case 's':
      case 'u': {
        const pairs = code === 's' ? this.popSome(2) : this.popToMark();
        const { value } = this.top();
        addPairs(value instanceof Map ? value : this.fail(msg('codecs.entriesFollowNoDictionary')), pairs, this);
        break;
      }
      case 'b': {
        const state = this.pop();
        const cell = this.top();
        cell.value = withState(cell.object ?? cell.value, state, this);
        break;
      }
      default:
        this.fail(msg('codecs.unsupportedInstruction', { at: this.at - 1 }));
    }
  }

  private append(items: Value[]): void {
    const cell = this.top();
    // An instance of a subclass of list.
    if (!Array.isArray(cell.value)) cell.value = [];
    for (const item of items) cell.value.push(item);
  }

  private top(): Cell {
    return this.stack.at(-1) ?? this.fail(msg('codecs.instructionLacksOperand'));
  }

  private pop(): Value {
    const { value } = this.top();
    this.stack.pop();
    return value;
  }

  private popSome(count: number): Value[] {
    return Array.from({ length: count }, () => this.pop()).reverse();
  }

  private popToMark(): Value[] {
    const items = this.stack.map((cell) => cell.value);
    this.stack = this.marked.pop() ?? this.fail(msg('codecs.markIsMissing'));
    return items;
  }
}

/** Flask-Caching puts a `!` before a pickle, and dogpile.cache the time at which it was made. */
const PREFIX = /^(?:!|\{"ct": [\d.]+, "v": \d+\}\|)?/;
const startOf = (bytes: Bytes): number => PREFIX.exec(bytes)?.[0].length ?? 0;

export function isPickle(bytes: Bytes): boolean {
  if (!bytes.endsWith('.')) return false;
  const start = startOf(bytes);
  const protocol = bytes.charCodeAt(start + 1);
  return bytes[start] === '\x80' && protocol >= 2 && protocol <= 5;
}

export function readPickle(bytes: Bytes): Value {
  const machine = new PickleMachine(bytes, 'pickle');
  machine.at = startOf(bytes);
  return untangle(machine.run(), machine);
}
